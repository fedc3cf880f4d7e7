//! The latest turn and standings of a running match.

use super::shapes::LiveView;
use crate::arena::Event;
use parking_lot::Mutex;

/// What `arena --watch` shows. It holds one turn, however long the match runs.
#[derive(Default)]
pub struct Live(pub(super) Mutex<LiveView>);

impl Live {
    /// Takes in an event of the match.
    pub fn show(&self, event: Event<'_>) {
        match event {
            Event::Turn(request) => self.0.lock().show_turn(request),
            Event::Standings(report) => self.0.lock().standings = Some(report.clone()),
        }
    }
}
