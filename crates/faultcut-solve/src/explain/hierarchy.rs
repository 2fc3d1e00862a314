//! The fault hierarchy on one decision: where every test for a harder fault must detect an easier one.
//!
//! The papers say which faults correspond. Most steps are theorems, but a trap can break those, and others hold
//! only for some pairs of faults; there the prover is asked. A harder fault that is equivalent has no test, and
//! so promises nothing (Chen, Chen and Xu).

use std::ops::Range;

use faultcut_logic::FaultClass::{self, *};
use faultcut_logic::{Catalogue, MutantId, Node, NodeId, TreeKind, Verdict};

use super::Explainer;
use crate::{Limit, SolveError, Survey};

/// The most mutants whose hierarchy is worked out.
pub const MOST_RANKED: usize = 100_000;

/// Where to find the harder faults that correspond to an easier one.
#[derive(Clone, Copy)]
enum Place {
    /// At its site.
    Site,
    /// At its site, with the same literal brought in.
    SiteAndLiteral,
    /// At the term that holds its site.
    Term,
    /// There, with the same literal brought in.
    TermAndLiteral,
    /// At the operands of its site.
    Operands,
    /// At the clauses inside its site.
    Inside,
}

/// Okun, Black and Yesha's Theorems 1 to 3 and section 5; then Lau and Yu's results, as their section 2.1 has them.
const STEPS: [(FaultClass, FaultClass, Place); 17] = [
    (ClauseConjunction, ClauseReference, Place::SiteAndLiteral),
    (ClauseDisjunction, ClauseReference, Place::SiteAndLiteral),
    (ClauseReference, ClauseNegation, Place::Site),
    (StuckAt, ClauseNegation, Place::Site),
    (OffByOne, RelationalOperator, Place::Site),
    (OffByOne, ClauseNegation, Place::Site),
    (RelationalOperator, ClauseNegation, Place::Site),
    (ClauseNegation, ExpressionNegation, Place::Inside),
    (StuckAt, MissingClause, Place::Operands),
    (MissingClause, LogicalOperator, Place::Site),
    (MissingExpression, LogicalOperator, Place::Site),
    (LiteralInsertion, LiteralReference, Place::TermAndLiteral),
    (LiteralInsertion, TermOmission, Place::Site),
    (LiteralReference, LiteralNegation, Place::Site),
    (TermOmission, LiteralNegation, Place::Term),
    (LiteralOmission, LiteralNegation, Place::Site),
    (LiteralNegation, TermNegation, Place::Inside),
];

/// What the tests for one class do for another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranking {
    /// The class whose tests are taken.
    pub harder: FaultClass,
    /// The class that they may detect too.
    pub easier: FaultClass,
    /// The detectable easier faults that have corresponding harder ones.
    pub faults: usize,
    /// Those of them that every test for some detectable harder fault detects.
    pub implied: usize,
    /// Those of them whose harder faults are all equivalent.
    pub uncovered: Vec<MutantId>,
}

impl Explainer<'_> {
    /// Each step of the hierarchy that the catalogue has faults for.
    pub fn hierarchy(&mut self) -> Result<Vec<Ranking>, SolveError> {
        if self.catalogue.len() > MOST_RANKED {
            return Err(Limit::Hierarchy.into());
        }
        let terms = self.catalogue.trees.get(TreeKind::Dnf as usize).and_then(|dnf| dnf.formula.term_roots());
        let rankings = STEPS
            .map(|(harder, easier, place)| self.rank(harder, easier, place, terms.as_deref().unwrap_or(&[])));
        if self.prover.budget.stop.is_due() {
            return Err(SolveError::Stopped);
        }
        Ok(rankings.into_iter().filter(|ranking| ranking.faults > 0).collect())
    }

    fn rank(&mut self, harder: FaultClass, easier: FaultClass, place: Place, terms: &[NodeId]) -> Ranking {
        let mut ranking = Ranking { harder, easier, faults: 0, implied: 0, uncovered: Vec::new() };
        let (catalogue, verdicts) = (self.catalogue, &self.suite.verdicts);
        let holds_for_all_pairs = !matches!(easier, RelationalOperator | MissingClause | LogicalOperator);
        let is_theorem =
            holds_for_all_pairs && (easier.tree() == TreeKind::Dnf || !catalogue.atoms.can_trap());
        let mut open = Vec::new();
        for (id, _) in catalogue
            .iter()
            .filter(|(id, it)| it.class == easier && verdicts[id.index()] == Verdict::Survived)
        {
            let mut others: Vec<usize> =
                corresponding(catalogue, id, harder, place, terms).into_iter().flatten().collect();
            if others.is_empty() {
                continue;
            }
            ranking.faults += 1;
            if others.iter().all(|&other| verdicts[other] == Verdict::Equivalent) {
                ranking.uncovered.push(id);
            }
            others.retain(|&other| verdicts[other] == Verdict::Survived);
            if is_theorem {
                ranking.implied += usize::from(!others.is_empty());
            } else {
                open.push((id, others));
            }
        }
        while !open.is_empty() {
            ranking.implied += self.try_one_each(&mut open);
        }
        ranking
    }

    /// Tries one more harder fault for each easier one, keeps those still open, and counts those implied.
    fn try_one_each(&mut self, open: &mut Vec<(MutantId, Vec<usize>)>) -> usize {
        open.retain(|(_, others)| !others.is_empty());
        let conditions = &mut self.prover.conditions;
        let escape = |(easier, others): &mut (MutantId, Vec<usize>)| {
            let harder = MutantId::new(others.pop().expect("it has one left"));
            let [harder, easier] = [harder, *easier].map(|id| conditions.detection(&self.catalogue.get(id)));
            conditions.circuit.and(harder, !easier)
        };
        let escapes: Vec<_> = open.iter_mut().map(escape).collect();
        let mut survey = Survey::default();
        self.prover.survey(&escapes.iter().copied().collect(), &mut survey);
        let mut implied = escapes.iter().map(|&escape| survey.rules_out(escape));
        open.retain(|_| implied.next() == Some(false));
        escapes.len() - open.len()
    }
}

/// The ids of the faults of the class `harder` that correspond to the fault `id`.
fn corresponding(
    catalogue: &Catalogue,
    id: MutantId,
    harder: FaultClass,
    place: Place,
    terms: &[NodeId],
) -> Vec<Range<usize>> {
    let label = catalogue.label(id);
    let formula = &catalogue.tree(label.class.tree()).formula;
    let sites = match (place, formula[label.site]) {
        (Place::Site | Place::SiteAndLiteral, _) => vec![label.site],
        (Place::Term | Place::TermAndLiteral, _) => {
            vec![terms[terms.partition_point(|&term| term < label.site)]]
        }
        (Place::Operands, Node::Binary(_, left, right)) => vec![left, right],
        (Place::Operands, _) => Vec::new(),
        (Place::Inside, _) => formula.clauses_under(label.site).map(|(clause, _)| clause).collect(),
    };
    let narrowed = |group: Range<usize>| match (place, group.clone().nth(label.replacement)) {
        (Place::SiteAndLiteral | Place::TermAndLiteral, Some(same)) => same..same + 1,
        _ => group,
    };
    sites.into_iter().map(|site| narrowed(catalogue.group(harder, site))).collect()
}
