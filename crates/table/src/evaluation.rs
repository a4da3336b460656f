//! What an agent thinks of a turn, in an order that explains its choice.

use parlour_core::Analysis;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Evaluation {
    pub best: String,
    /// The chosen move first.
    pub moves: Vec<MoveValue>,
    /// Sentences on the order of the moves, and on how far their values can be trusted.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MoveValue {
    #[serde(rename = "move")]
    pub text: String,
    pub value: Option<f32>,
    pub visits: u64,
}

impl MoveValue {
    fn worth(&self) -> f32 {
        self.value.unwrap_or(f32::MIN)
    }
}

impl Evaluation {
    /// A choice with no reasons.
    pub fn bare(best: impl ToString) -> Self {
        Self { best: best.to_string(), moves: Vec::new(), remarks: Vec::new() }
    }

    /// Orders the moves by value, unless that is not what decided.
    pub fn of<M: ToString>(analysis: &Analysis<M>) -> Self {
        let best = analysis.best.to_string();
        let values = analysis.moves.iter().map(|opinion| MoveValue {
            text: opinion.choice.to_string(),
            value: opinion.value,
            visits: opinion.visits,
        });
        let mut moves: Vec<_> = values.collect();
        moves.sort_by(|a, b| b.worth().total_cmp(&a.worth()).then(b.visits.cmp(&a.visits)));
        moves.sort_by_key(|one| one.text != best);
        let remark = match &moves[..] {
            [chosen, rival, ..] if rival.worth() > chosen.worth() => {
                let rival = rival.text.clone();
                if moves[1..].iter().all(|other| other.visits < chosen.visits) {
                    moves.sort_by_key(|one| std::cmp::Reverse(one.visits));
                    Some(format!(
                        "The moves are in order of visits. {rival} has a higher value than {best}, but from \
                         fewer visits, so that value is less sure."
                    ))
                } else {
                    Some(format!(
                        "{rival} has a higher value than {best}, but values are rough, so the choice also \
                         weighs how good each move looked at first sight. The rest are in order of value."
                    ))
                }
            }
            _ => None,
        };
        Self { best, moves, remarks: Vec::from_iter(remark) }
    }
}

#[cfg(test)]
mod tests {
    use parlour_core::Opinion;

    use super::*;

    /// The order of the moves `a`, `b` and `c`, of which `a` is chosen, and the remarks.
    fn explained(values: [f32; 3], visits: [u64; 3]) -> (String, String) {
        let opinion =
            |at: usize| Opinion { choice: ["a", "b", "c"][at], value: Some(values[at]), visits: visits[at] };
        let evaluation = Evaluation::of(&Analysis { best: "a", moves: [2, 1, 0].map(opinion).into() });
        (evaluation.moves.iter().map(|one| one.text.as_str()).collect(), evaluation.remarks.concat())
    }

    #[test]
    fn the_moves_stand_in_the_order_that_decided() {
        assert_eq!(explained([0.3, 0.1, 0.2], [5, 90, 9]), ("acb".into(), String::new()));

        let (order, remark) = explained([0.29, 0.27, 0.3], [431, 99, 84]);
        assert_eq!(order, "abc");
        assert!(remark.contains("order of visits. c has a higher value than a"), "{remark}");

        let (order, remark) = explained([0.29, 0.27, 0.3], [80, 99, 84]);
        assert_eq!(order, "acb");
        assert!(remark.contains("c has a higher value than a") && remark.contains("first sight"), "{remark}");
    }
}
