//! Telling a blunder from a time-out from a lost coin flip.

use crate::support::drawn;
use goldtail::game::Cause;
use goldtail::game::Direction::{self, *};
use goldtail::protocol::{Board, Frame, Game, GameLog, Notes, Request, WireSnake};
use goldtail::review::{Ending, Loss, LossKind, Replay, Reviewer};

/// Plays the moves of A and B, and reviews the game for A.
fn loss(drawing: &str, moves: &[[Direction; 2]], late_on: Option<usize>) -> Loss {
    let mut position = drawn(drawing);
    let game = Game::describing(&position, "game".into(), 500);
    let mut frames = Vec::new();
    for turn in 0..=moves.len() {
        let board = Board::describing(&position, |_| WireSnake::default());
        let mut notes = Notes {
            late: (late_on == Some(turn)).then(|| "A".into()).into_iter().collect(),
            ..Notes::default()
        };
        if let Some(moves) = moves.get(turn) {
            notes.moves = [("A".into(), moves[0]), ("B".into(), moves[1])].into();
            position.step(moves);
        }
        frames.push(Frame {
            request: Request {
                game: game.clone(),
                turn: turn as u32,
                you: WireSnake::default(),
                board,
            },
            notes,
        });
    }
    let (replay, reviewer) = (
        Replay::of(GameLog { header: Some(game.into()), frames, outcome: None }).unwrap(),
        Reviewer::new(5000),
    );
    let mut assessments = reviewer.assess_all(&replay, || {});
    assert_eq!(reviewer.ending(&replay, &mut assessments, &replay.snakes[1]), Ending::Won);
    match reviewer.ending(&replay, &mut assessments, &replay.snakes[0]) {
        Ending::Lost(loss) => loss,
        ending => panic!("{ending:?}"),
    }
}

const DEAD_END: &str = "
    > > B . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . # # #
    . > > > A . . . #";
const INTO_IT: [[Direction; 2]; 4] = [[Right, Right]; 4];

#[test]
fn a_blunder_is_the_turn_that_lost_not_the_turn_that_died() {
    let loss = loss(DEAD_END, &INTO_IT, None);
    assert_eq!(
        (loss.kind, loss.turn, loss.played, loss.better),
        (LossKind::Blunder, 1, Some(Right), Some(Up))
    );
    assert_eq!(
        (loss.died, loss.cause, &loss.allowed[..]),
        (3, Some(Cause::WallCollision), &[Up][..])
    );
    assert!(
        loss.chances[0][0] > 0.3 && loss.chances[0][1] == 0.0 && loss.chances[1][1] == 1.0,
        "{loss:?}"
    );
}

#[test]
fn the_same_move_is_a_time_out_if_the_reply_was_late() {
    assert_eq!(loss(DEAD_END, &INTO_IT, Some(1)).kind, LossKind::Timeout);
    assert_eq!(loss(DEAD_END, &INTO_IT, Some(0)).kind, LossKind::Blunder);
}

#[test]
fn a_forced_guess_is_a_coin_flip() {
    let drawing = "
        . . . . . . . . .
        . . . . . . . . .
        . . . . . . . . .
        . . . # . . . . .
        > > > A . . . . .
        . . . . B . . . .
        . . . . ^ . . . .
        . . . . ^ < < . .";
    let loss = loss(drawing, &[[Right, Up]], None);
    assert_eq!(
        (loss.kind, loss.better, loss.cause),
        (LossKind::CoinFlip, None, Some(Cause::HeadCollision))
    );
}
