//! The results of Okun, Black and Yesha, on random decisions. Mutants are evaluated whole, on every input.

use std::collections::BTreeSet;

use faultcut_logic::FaultClass::{self, *};
use faultcut_logic::{
    AtomKind, Catalogue, Connective, Decision, FaultSet, MutantId, Node, NodeId, OutputValue, Relation,
};
use faultcut_logic::{KillMatrix, Replacement, TreeKind};
use faultcut_solve::internals::{Answer, Prover, TruthTable, members};
use faultcut_solve::{Abstraction, Budget, Strategy, catalogue, pick};
use faultcut_testkit::{Shape, detection_table, domain};

type Tests = BTreeSet<usize>;

struct Case {
    decision: Decision,
    catalogue: Catalogue,
    /// For each mutant, the inputs that detect it.
    detecting: Vec<Tests>,
}

fn cases() -> impl Iterator<Item = Case> {
    Shape::default().decisions(60).chain(Shape::numeric().decisions(40)).map(|decision| {
        let catalogue = catalogue(&decision, FaultSet::GENERAL | FaultSet::DNF, &Budget::default()).unwrap();
        let rows = detection_table(&decision, &catalogue, &domain(&decision));
        let detecting = rows.iter().map(|row| (0..row.len()).filter(|&test| row[test]).collect()).collect();
        Case { decision, catalogue, detecting }
    })
}

impl Case {
    fn at(&self, class: FaultClass, site: NodeId) -> &[Tests] {
        &self.detecting[self.catalogue.group(class, site)]
    }

    fn clauses(&self) -> impl Iterator<Item = NodeId> {
        self.decision.formula.clauses().map(|(clause, _)| clause)
    }

    fn operations(&self) -> impl Iterator<Item = (NodeId, Connective, [NodeId; 2])> {
        self.decision.formula.nodes().iter().enumerate().filter_map(|(at, node)| match *node {
            Node::Binary(op, left, right) => Some((NodeId::new(at), op, [left, right])),
            _ => None,
        })
    }

    /// The mutant of `class` that puts a node which `is_it` accepts at `site`.
    fn putting(
        &self,
        class: FaultClass,
        site: NodeId,
        is_it: impl Fn(NodeId, Node) -> bool,
    ) -> Option<&Tests> {
        let fits = |&id: &usize| match self.catalogue.get(MutantId::new(id)).replacement {
            Replacement::Node(new) => is_it(new, self.catalogue.trees[0].node(new)),
            Replacement::Literal(..) => false,
        };
        self.catalogue.group(class, site).find(fits).map(|id| &self.detecting[id])
    }

    #[track_caller]
    fn assert_implies(&self, harder: &[Tests], easier: &[Tests]) {
        assert!(harder.iter().all(|h| easier.iter().all(|e| h.is_subset(e))), "{}", self.decision.name);
    }
}

#[test]
fn lemma_1_what_propagates_from_a_part_propagates_from_the_whole() {
    for Case { decision, catalogue, .. } in cases() {
        let budget = Budget::default();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let mut prover = Prover::new(&abstraction, &budget).unwrap();
        for (child, parent) in decision.formula.parents().into_iter().enumerate() {
            let Some(parent) = parent else { continue };
            let [part, whole] =
                [NodeId::new(child), parent].map(|it| prover.conditions.influence(TreeKind::Written, it));
            let escapes = prover.find(&[part.propagation, !whole.propagation]);
            assert_eq!(escapes, Answer::Unsat, "{}", decision.name);
        }
    }
}

#[test]
fn origination_and_propagation_are_where_the_mutant_differs() {
    for Case { decision, catalogue, detecting } in cases() {
        let budget = Budget::default();
        let abstraction = Abstraction::new(&decision, &catalogue);
        let mut prover = Prover::new(&abstraction, &budget).unwrap();
        let conditions = &mut prover.conditions;
        let condition = |(_, mutant): (_, faultcut_logic::Mutant)| {
            let (old, new) = (conditions.outcome(mutant.tree, mutant.site), conditions.replacement(&mutant));
            let origination = conditions.circuit.xor(old.value, new.value);
            let propagation = conditions.influence(mutant.tree, mutant.site).propagation;
            conditions.circuit.and(origination, propagation)
        };
        let conditions: Vec<_> = catalogue.iter().map(condition).collect();
        let points: Vec<_> = domain(&decision).iter().map(|values| prover.space.point_of(values)).collect();
        let table = TruthTable::of_points(prover.space.signal_count(), &points);
        let rows = table.evaluate(&prover.conditions.circuit, prover.conditions.domain(), &conditions);
        assert!(rows.iter().map(|row| members(row).collect::<Tests>()).eq(detecting), "{}", decision.name);
    }
}

#[test]
fn theorem_1_a_test_for_any_clause_reference_detects_the_negation() {
    for case in cases() {
        for clause in case.clauses() {
            for class in [ClauseReference, StuckAt, RelationalOperator, OffByOne] {
                case.assert_implies(case.at(class, clause), case.at(ClauseNegation, clause));
            }
        }
    }
}

#[test]
fn theorem_2_a_test_for_a_clause_negation_detects_that_of_each_expression_around_it() {
    for case in cases() {
        for site in (0..case.decision.formula.nodes().len()).map(NodeId::new) {
            for (clause, _) in case.decision.formula.clauses_under(site) {
                case.assert_implies(case.at(ClauseNegation, clause), case.at(ExpressionNegation, site));
            }
        }
    }
}

#[test]
fn theorem_3_the_two_insertions_split_the_tests_for_a_reference() {
    for case in cases() {
        for clause in case.clauses() {
            let [and, or, instead] =
                [ClauseConjunction, ClauseDisjunction, ClauseReference].map(|it| case.at(it, clause));
            for ((and, or), instead) in and.iter().zip(or).zip(instead) {
                assert!(and.is_disjoint(or) && &(and | or) == instead, "{}", case.decision.name);
            }
        }
    }
}

#[test]
fn a_test_for_less_than_one_lower_detects_greater_than() {
    let mut met = 0;
    for case in cases() {
        for (clause, literal) in case.decision.formula.clauses() {
            if let AtomKind::Compare(Relation::Less, ..) = case.decision.atoms[literal.atom].kind {
                let is_greater = |_, node| matches!(node, Node::Clause(it) if matches!(case.catalogue.atoms[it.atom].kind, AtomKind::Compare(Relation::Greater, ..)));
                let (lowered, greater) =
                    (&case.at(OffByOne, clause)[1], case.putting(RelationalOperator, clause, is_greater));
                assert!(lowered.is_subset(greater.unwrap()), "{}", case.decision.name);
                met += usize::from(!lowered.is_empty());
            }
        }
    }
    assert!(met > 0);
}

#[test]
fn a_test_for_a_missing_operand_detects_the_swap_of_and_and_or() {
    for case in cases() {
        for (site, op, operands) in
            case.operations().filter(|it| matches!(it.1, Connective::And | Connective::Or))
        {
            let other = if op == Connective::And { Connective::Or } else { Connective::And };
            let swapped = case
                .putting(LogicalOperator, site, |_, it| it == Node::Binary(other, operands[0], operands[1]));
            for class in [MissingClause, MissingExpression] {
                case.assert_implies(case.at(class, site), std::slice::from_ref(swapped.unwrap()));
            }
        }
    }
}

#[test]
fn a_missing_clause_is_a_stuck_one_except_after_an_implication() {
    for case in cases() {
        for (site, op, [left, right]) in case.operations() {
            for (lost, kept) in [(left, right), (right, left)] {
                let Some(missing) = case.putting(MissingClause, site, |new, _| new == kept) else { continue };
                // The paper has `x` of `x -> y` stuck at 0, but only `true -> y` is `y`.
                let stuck =
                    &case.at(StuckAt, lost)[usize::from(!matches!(op, Connective::Or | Connective::Xor))];
                let is_consequent = op == Connective::Implies && lost == right;
                assert!(
                    if is_consequent { stuck.is_subset(missing) } else { stuck == missing },
                    "{}",
                    case.decision.name
                );
            }
        }
    }
}

#[test]
fn bmis_detects_every_stuck_at_fault_of_an_irredundant_sum() {
    for Case { decision, catalogue: converted, .. } in cases() {
        let formula = converted.tree(TreeKind::Dnf).formula.clone();
        let mut sum = Decision { formula, ..decision };
        sum.conditions[0].root = sum.formula.root();
        sum.outputs[0].value = OutputValue::Condition(sum.formula.root());
        let budget = Budget::default();
        let tests = pick(&sum, &catalogue(&sum, FaultSet::DNF, &budget).unwrap(), Strategy::Bmis, &budget)
            .unwrap()
            .suite
            .tests;
        assert!(
            KillMatrix::detected_by(&sum, &Catalogue::new(&sum, StuckAt.into(), None), &tests).is_full(),
            "{}",
            sum.name
        );
    }
}

#[test]
fn lau_and_yus_hierarchy_holds_of_the_dnf() {
    for case in cases() {
        let formula = &case.catalogue.tree(TreeKind::Dnf).formula;
        for term in formula.term_roots().unwrap() {
            let insertions = case.at(LiteralInsertion, term);
            case.assert_implies(insertions, case.at(TermOmission, term));
            for (literal, _) in formula.clauses_under(term) {
                let (references, negation) =
                    (case.at(LiteralReference, literal), case.at(LiteralNegation, literal));
                assert!(
                    insertions
                        .iter()
                        .zip(references)
                        .all(|(insertion, reference)| insertion.is_subset(reference))
                );
                for harder in [references, case.at(TermOmission, term), case.at(LiteralOmission, literal)] {
                    case.assert_implies(harder, negation);
                }
                case.assert_implies(negation, case.at(TermNegation, term));
            }
            case.assert_implies(
                case.at(TermNegation, term),
                case.at(ExpressionNegation, case.decision.formula.root()),
            );
        }
    }
}
