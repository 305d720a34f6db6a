//! Sharing a frame's stroke events among its steps. If the first step took them all, a stroke on
//! a slow machine would be a row of hard pushes with pauses between them.

use std::collections::{BTreeMap, VecDeque};

use glam::{FloatExt, Vec2};

use crate::engine::{Event, Tool};

/// A pointer as the engine last saw it.
#[derive(Clone, Copy)]
pub(crate) struct PressedPointer {
    pub position: [f32; 2],
    pub pressure: f32,
    pub tool: Tool,
}

/// Returns the events for each of `steps` steps, and always at least one list. Events have no
/// timestamps, so a pointer's moves are taken to be evenly spaced over the frame.
pub(crate) fn spread(
    events: Vec<Event>,
    steps: u32,
    pressed: &BTreeMap<u64, PressedPointer>,
) -> Vec<Vec<Event>> {
    if steps <= 1 {
        return vec![events];
    }
    let mut by_pointer = BTreeMap::<u64, VecDeque<Event>>::new();
    for event in events {
        if let Event::Press { pointer, .. }
        | Event::Move { pointer, .. }
        | Event::Release { pointer } = event
        {
            by_pointer.entry(pointer).or_default().push_back(event);
        }
    }
    let is_move = |event: &Event| matches!(event, Event::Move { .. });
    let mut lists = vec![Vec::new(); steps as usize];
    for (pointer, mut events) in by_pointer {
        let moves = events.iter().filter(|event| is_move(event)).count() as f32;
        let mut last = pressed.get(&pointer).map(|pressed| (pressed.position, pressed.pressure));
        let mut moved = 0.0;
        for (step, list) in (1..=steps).zip(&mut lists) {
            let due = moves * step as f32 / steps as f32;
            while let Some(event) =
                events.pop_front_if(|event| !is_move(event) || moved + 1.0 <= due)
            {
                if let Event::Press { position, pressure, .. }
                | Event::Move { position, pressure, .. } = event
                {
                    last = Some((position, pressure));
                }
                moved += f32::from(is_move(&event));
                list.push(event);
            }
            if let (Some(&Event::Move { position, pressure, .. }), Some(last)) =
                (events.front(), last)
                && due > moved
            {
                let position = Vec2::from(last.0).lerp(position.into(), due - moved).into();
                list.push(Event::Move {
                    pointer,
                    position,
                    pressure: last.1.lerp(pressure, due - moved),
                });
            }
        }
    }
    lists
}

#[test]
fn one_long_move_becomes_an_equal_move_in_each_step() {
    let (pointer, pressure) = (7, 1.0);
    let press = Event::Press { pointer, position: [0.0; 2], pressure, tool: Tool::Paint };
    let move_to = |x| Event::Move { pointer, position: [x, 0.0], pressure };
    let events = vec![press.clone(), move_to(1.0), Event::Release { pointer }];
    assert_eq!(
        spread(events, 4, &BTreeMap::new()),
        [
            vec![press, move_to(0.25)],
            vec![move_to(0.5)],
            vec![move_to(0.75)],
            vec![move_to(1.0), Event::Release { pointer }]
        ]
    );
}
