//! What the server remembers of each game. It is only a cache: any turn plays well without it.

use super::clock::Clock;
use crate::protocol::{Corpses, Request};
use crate::strategy::{Kind, Strategy};
use lru::LruCache;
use parking_lot::Mutex;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Past this many games, the one heard from least recently is forgotten.
const MOST_GAMES: NonZeroUsize = NonZeroUsize::new(512).unwrap();
const FORGET_AFTER: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Memory {
    pub corpses: Corpses,
    pub clock: Clock,
    /// Absent while it thinks, so a repeated request gets a fresh one.
    pub strategy: Option<Box<dyn Strategy>>,
}

type Entry = (Instant, Arc<Mutex<Memory>>);

pub(super) struct Games {
    keys: RandomState,
    memories: Mutex<LruCache<u64, Entry>>,
}

impl Games {
    pub fn new() -> Self {
        Self { keys: RandomState::new(), memories: Mutex::new(LruCache::new(MOST_GAMES)) }
    }

    /// One server may fill several seats of a game, so the snake is part of the key.
    pub fn key(&self, request: &Request, kind: Kind) -> u64 {
        self.keys.hash_one((&request.game.id, &request.you.id, kind))
    }

    pub fn recall(&self, key: u64) -> Arc<Mutex<Memory>> {
        let (now, mut memories) = (Instant::now(), self.memories.lock());
        while memories
            .peek_lru()
            .is_some_and(|(_, (heard, _))| now.duration_since(*heard) > FORGET_AFTER)
        {
            memories.pop_lru();
        }
        let (heard, memory) = memories.get_or_insert_mut(key, || (now, Arc::default()));
        *heard = now;
        memory.clone()
    }

    pub fn forget(&self, key: u64) -> Option<Arc<Mutex<Memory>>> {
        self.memories.lock().pop(&key).map(|(_, memory)| memory)
    }

    pub fn len(&self) -> usize {
        self.memories.lock().len()
    }
}
