//! Making a catalogue, and reading its mutants back.

use super::collector::Collector;
use super::{Catalogue, Family, Mutant, Replacement, Single, Tree, TreeKind};
use super::{comparisons, custom, dnf, logical, reparsed};
use crate::{Decision, FaultClass, FaultSet, Formula, Literal, MutantId, Node, NodeId};

impl Catalogue {
    /// The mutants of the classes in `faults`, and the user's own. `dnf` holds the terms of the decision's
    /// irredundant disjunctive normal form, over the atoms of its clauses.
    ///
    /// # Panics
    ///
    /// If a chosen class needs `dnf` and there is none.
    pub fn new(decision: &Decision, faults: FaultSet, dnf: Option<&[Vec<Literal>]>) -> Self {
        assert!(dnf.is_some() || !faults.needs_dnf(), "the classes of `dnf` need the decision's DNF");
        let mut catalogue = Self {
            faults,
            atoms: decision.atoms.clone(),
            references: decision.formula.atoms(),
            trees: Vec::new(),
            singles: Vec::new(),
            families: Vec::new(),
        };
        let mut written = Collector::new(
            &decision.formula,
            TreeKind::Written,
            faults | FaultClass::Custom.into(),
            &catalogue.references,
        );
        logical::collect(&mut written);
        reparsed::collect(&mut written);
        comparisons::collect(&mut written, decision, &mut catalogue.atoms);
        custom::collect(&mut written, &decision.mutant_formulas(&mut catalogue.atoms));
        catalogue.take(written);
        if let Some(terms) = dnf {
            let formula = Formula::sum_of_products(terms);
            let mut sum = Collector::new(&formula, TreeKind::Dnf, faults, &catalogue.references);
            dnf::collect(&mut sum);
            catalogue.take(sum);
        }
        let mut next = catalogue.singles.len();
        for at in 0..catalogue.families.len() {
            catalogue.families[at].first = MutantId::new(next);
            next += catalogue.family_len(&catalogue.families[at]);
        }
        catalogue
    }

    fn take(&mut self, builder: Collector) {
        let (tree, mut singles, mut families) = builder.finish();
        families.retain(|family| self.family_len(family) > 0);
        self.trees.push(tree);
        self.singles.append(&mut singles);
        self.families.append(&mut families);
    }

    /// How many mutants there are.
    pub fn len(&self) -> usize {
        self.families.last().map_or(self.singles.len(), |last| last.first.index() + self.family_len(last))
    }

    /// Whether there is no mutant.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One of the catalogue's trees.
    pub fn tree(&self, kind: TreeKind) -> &Tree {
        &self.trees[kind as usize]
    }

    /// The terms of the DNF, if the catalogue was given one.
    pub fn dnf(&self) -> Option<Vec<Vec<Literal>>> {
        self.trees.get(TreeKind::Dnf as usize)?.formula.products()
    }

    /// The mutant with this id.
    pub fn get(&self, id: MutantId) -> Mutant {
        if let Some(&single) = self.singles.get(id.index()) {
            return single.into();
        }
        let family = &self.families[self.families.partition_point(|family| family.first <= id) - 1];
        let member = id.index() - family.first.index();
        // Each excluded reference up to the one in hand pushes it one place on.
        let skip = |at: usize, &excluded| at + usize::from(excluded <= family.references[at]);
        let atom = family.references[family.excluded.iter().fold(member / 2, skip)];
        family.mutant(Literal { atom, negated: member % 2 == 1 })
    }

    /// Every mutant, in order of id.
    pub fn iter(&self) -> impl Iterator<Item = (MutantId, Mutant)> + '_ {
        let singles = self.singles.iter().enumerate().map(|(at, &single)| (MutantId::new(at), single.into()));
        let members = self
            .families
            .iter()
            .flat_map(|family| self.members(family).map(move |(id, literal)| (id, family.mutant(literal))));
        singles.chain(members)
    }

    /// How many members a family has.
    pub fn family_len(&self, family: &Family) -> usize {
        2 * (family.references.len() - family.excluded.len())
    }

    /// Each member of a family, with the literal that it brings in.
    pub fn members<'a>(&'a self, family: &'a Family) -> impl Iterator<Item = (MutantId, Literal)> + 'a {
        let mut excluded = family.excluded.iter().peekable();
        let atoms = family.references.iter().filter(move |atom| excluded.next_if_eq(atom).is_none());
        let literals = atoms.flat_map(|&atom| [false, true].map(|negated| Literal { atom, negated }));
        literals.enumerate().map(|(at, literal)| (MutantId::new(family.first.index() + at), literal))
    }
}

impl Family {
    /// The member that brings in `literal`.
    pub fn mutant(&self, literal: Literal) -> Mutant {
        let replacement = Replacement::Literal(self.insertion, literal);
        Mutant { class: self.class, tree: self.tree, site: self.site, replacement }
    }
}

impl From<Single> for Mutant {
    fn from(Single { class, tree, site, replacement }: Single) -> Self {
        Self { class, tree, site, replacement: Replacement::Node(replacement) }
    }
}

impl Tree {
    /// A node of the formula, or a part.
    pub fn node(&self, id: NodeId) -> Node {
        let own = self.formula.nodes();
        *own.get(id.index()).unwrap_or_else(|| &self.parts[id.index() - own.len()])
    }

    /// The formula's nodes and then the parts: all in order of id, children first.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        self.formula.nodes().iter().chain(&self.parts).copied()
    }
}
