//! Beliefs about the rivals of one game, and about those of earlier games by name.

use super::belief::ByStyle;
use super::{Belief, Tuning};
use lru::LruCache;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;

/// Past this many names, the one met least recently is forgotten.
const MOST_NAMES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// A name may have a new snake behind it, so a game starts this share of the way back to the prior.
const DOUBT: f32 = 0.1;

/// What was last believed of each rival, by name. It is only a cache. Clones share it.
#[derive(Clone)]
pub struct Reputations(Arc<(RandomState, Mutex<LruCache<u64, Belief>>)>);

impl Default for Reputations {
    fn default() -> Self {
        Self(Arc::new((RandomState::new(), Mutex::new(LruCache::sparse(MOST_NAMES)))))
    }
}

#[derive(Default)]
pub(super) struct Rivals {
    beliefs: BTreeMap<Arc<str>, Belief>,
    /// By id, where a belief is kept between games.
    names: BTreeMap<Arc<str>, (Reputations, u64)>,
}

impl Rivals {
    /// Starts from what is known of `name`, unless this game has already shown something.
    pub fn introduce(&mut self, id: &str, name: &str, reputations: &Reputations, tuning: &Tuning) {
        let (keys, known) = &*reputations.0;
        let key = keys.hash_one(name);
        if let Some(belief) = known.lock().get(&key) {
            self.beliefs.entry(id.into()).or_insert(belief.blended(Belief::prior(tuning), DOUBT));
        }
        self.names.insert(id.into(), (reputations.clone(), key));
    }

    pub fn belief(&self, id: &str, tuning: &Tuning) -> Belief {
        self.beliefs.get(id).copied().unwrap_or_else(|| Belief::prior(tuning))
    }

    /// Learns from one turn's moves, each with its maker's id.
    pub fn observe(&mut self, moves: &[(&Arc<str>, ByStyle<f32>)], tuning: &Tuning) {
        for &(id, _) in moves {
            // One game's moves are not independent, so each counts in part. The ladder seats
            // snakes of near rank together, so the others' moves tell a little too.
            let learnt =
                moves.iter().fold(self.belief(id, tuning), |belief, &(maker, likelihoods)| {
                    belief
                        .after(likelihoods, if maker == id { tuning.trust } else { tuning.company })
                });
            // A rival may change its ways, so old evidence fades.
            self.believe(id, learnt.blended(Belief::prior(tuning), tuning.forgetting));
        }
    }

    fn believe(&mut self, id: &Arc<str>, belief: Belief) {
        self.beliefs.insert(id.clone(), belief);
        if let Some((reputations, key)) = self.names.get(id) {
            reputations.0.1.lock().put(*key, belief);
        }
    }

    /// Forgets the snakes that are no longer in the game.
    pub fn retain(&mut self, is_alive: impl Fn(&str) -> bool) {
        self.beliefs.retain(|id, _| is_alive(id));
        self.names.retain(|id, _| is_alive(id));
    }
}
