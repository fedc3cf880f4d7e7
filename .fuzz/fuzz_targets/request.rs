//! Any body is refused, or gets a move that is not certain death while another is open.

#![no_main]

use goldtail::protocol::Request;
use goldtail::strategy::{Budget, Greedy, Hunter, Planner, Strategy};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let Ok((request, _)) = Request::parse(body, "goldtail") else { return };
    let _ = request.to_frame(&mut Default::default());
    let Ok((position, you)) = request.to_move(&mut Default::default()) else { return };
    let open = position.open_moves(you);
    for strategy in [&mut Planner as &mut dyn Strategy, &mut Greedy, &mut Hunter::default()] {
        let direction = strategy.decide(&position, you, &Budget::nodes(1)).direction;
        assert!(open.is_empty() || open.contains(direction));
        position.clone().step(&vec![direction; position.snakes.len()]);
    }
});
