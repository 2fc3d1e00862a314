//! What the HTML report holds about one decision, whichever command made it.

use std::io;

use serde::Serialize;

use super::drawing::Drawing;
use super::suite::SuiteView;
use crate::point::is_true_or_false;
use crate::report::{Comparison, Report, ScoreReport, StrategyReport, SuiteReport, Tally};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry<'a> {
    name: &'a str,
    expression: &'a str,
    requirement: Option<&'a str>,
    source: Option<&'a str>,
    dnf: Option<&'a str>,
    file: Option<&'a str>,
    line: Option<usize>,
    /// Each type in words, with the inputs that have it.
    types: Vec<(String, Vec<&'a str>)>,
    /// The name and the type of each output, unless the decision is just true or false.
    outputs: Vec<(Option<&'a str>, String)>,
    assumptions: &'a [String],
    notes: &'a [String],
    needs_attention: bool,
    #[serde(flatten)]
    body: Body<'a>,
    #[serde(flatten)]
    drawing: Drawing<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Body<'a> {
    Suite(Box<SuiteView<'a>>),
    Comparison {
        /// Each choice of faults, with its counts in words.
        faults: Vec<[String; 2]>,
        strategies: Vec<StrategyView<'a>>,
    },
}

#[derive(Serialize)]
pub struct StrategyView<'a> {
    title: String,
    tests: Option<usize>,
    refused: Option<&'a str>,
    scores: Vec<Tally>,
    survivors: Vec<(&'static str, usize)>,
}

/// A report that has an HTML form.
pub trait HtmlReport: Report {
    /// `room` is how many survivors, and how many undecided faults, it may list.
    fn body(&self, drawing: &Drawing, room: usize) -> io::Result<Body<'_>>;
}

impl<'a> Entry<'a> {
    pub fn new(report: &'a impl HtmlReport, room: usize) -> io::Result<Self> {
        let (head, drawing) = (report.head(), Drawing::new(&report.head().decision));
        let outputs = head.outputs.iter().filter(|_| !is_true_or_false(&head.outputs));
        Ok(Self {
            name: &head.name,
            expression: &head.expression,
            requirement: head.requirement.as_deref(),
            source: head.source.as_deref(),
            dnf: head.dnf.as_deref(),
            file: head.file.as_deref(),
            line: head.line,
            types: head.types().into_iter().collect(),
            outputs: outputs.map(|output| (output.name.as_deref(), output.ty.to_string())).collect(),
            assumptions: &head.assumptions,
            notes: &head.notes,
            needs_attention: !report.remarks().is_empty(),
            body: report.body(&drawing, room)?,
            drawing,
        })
    }
}

impl HtmlReport for SuiteReport {
    fn body(&self, drawing: &Drawing, room: usize) -> io::Result<Body<'_>> {
        Ok(Body::Suite(Box::new(SuiteView::new(self, drawing, room)?)))
    }
}

impl HtmlReport for ScoreReport {
    fn body(&self, drawing: &Drawing, room: usize) -> io::Result<Body<'_>> {
        Ok(Body::Suite(Box::new(SuiteView::new(self, drawing, room)?.with_score(self, room))))
    }
}

impl HtmlReport for Comparison {
    fn body(&self, _: &Drawing, _: usize) -> io::Result<Body<'_>> {
        Ok(Body::Comparison {
            faults: self.faults.iter().map(|counts| [counts.faults.to_string(), counts.sentence()]).collect(),
            strategies: self.strategies.iter().map(StrategyView::new).collect(),
        })
    }
}

impl<'a> StrategyView<'a> {
    fn new(strategy: &'a StrategyReport) -> Self {
        Self {
            title: strategy.title(),
            tests: strategy.tests,
            refused: strategy.refused.as_deref(),
            scores: strategy.scores.iter().map(|score| score.mutants).collect(),
            survivors: strategy.survivors().into_iter().map(|(class, count)| (class.name(), count)).collect(),
        }
    }
}
