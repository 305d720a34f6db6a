//! Turns mouse and touch input into strokes. It also repairs what platforms get wrong: lost
//! releases, reused touch ids and false cursor moves.

mod spread;
#[cfg(test)]
mod tests;

use glam::{UVec2, Vec2};

use crate::engine::{Event, Tool};

pub(crate) use spread::{PressedPointer, spread};

/// Pointer input, on any platform. Positions and sizes are in pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// The mouse is now here.
    CursorMoved([f32; 2]),
    /// The mouse came into the window.
    CursorEntered,
    /// The mouse left the window.
    CursorLeft,
    /// A mouse button was pressed.
    ButtonDown(Button),
    /// A mouse button was released.
    ButtonUp(Button),
    /// A finger or a pen landed, moved or lifted.
    Touch {
        /// Any number that tells it from the others that are down.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is.
        position: [f32; 2],
        /// How hard it presses, from 0 to 1, where the screen reports that.
        force: Option<f32>,
    },
    /// The window has this size for now. [`Event::Resize`] also resamples the grids, so send that
    /// once the size has settled.
    Resized([u32; 2]),
    /// The window lost the focus or was hidden, so it may never get the releases.
    FocusLost,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    /// The button that paints.
    Left,
    /// The button that stirs, and adds no dye.
    Right,
}

/// What a finger or a pen did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TouchPhase {
    /// The finger landed.
    Started,
    /// The finger moved.
    Moved,
    /// The finger lifted.
    Ended,
    /// The system took it for a gesture of its own.
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Button(Button),
    Finger(u64),
    Hover,
}

impl Source {
    fn is_mouse(self) -> bool {
        !matches!(self, Self::Finger(_))
    }
}

/// A button or a finger that is down, or the hovering mouse.
#[derive(Debug)]
struct Contact {
    source: Source,
    /// The number that the engine knows it by.
    pointer: u64,
    tool: Tool,
    /// The end of its stroke so far. `None` if its next position starts a new stroke.
    last_position: Option<Vec2>,
    /// The latest that it reported. A pen reports none as it lifts.
    pressure: f32,
}

#[derive(Debug, Default)]
pub(crate) struct StrokeEvents {
    pub events: Vec<Event>,
    /// Whether the latest press was a finger's, if there was a press.
    pub by_finger: Option<bool>,
}

#[derive(Debug)]
pub(crate) struct Pointers {
    /// What the left button and fingers do.
    pub tool: Tool,
    /// Under the lock, the right button does the same as the left.
    pub is_locked: bool,
    hover: bool,
    /// In pixels.
    size: Vec2,
    cursor: Option<Vec2>,
    /// The latest cursor move, and whether it was on a control. X11 sends a false move just before
    /// a touch, so a move counts only once the next input turns out not to be that touch.
    pending_move: Option<(Vec2, bool)>,
    contacts: Vec<Contact>,
    next_pointer: u64,
    strokes: StrokeEvents,
    /// Distance dragged inside the window, in its widths.
    dragged: f32,
}

impl Pointers {
    pub(crate) fn new(size: [u32; 2]) -> Self {
        Self {
            tool: Tool::Paint,
            is_locked: false,
            hover: false,
            size: nonzero(size),
            cursor: None,
            pending_move: None,
            contacts: Vec::new(),
            next_pointer: 0,
            strokes: StrokeEvents::default(),
            dragged: 0.0,
        }
    }

    /// Whether a button or a finger is down on the canvas.
    pub(crate) fn any_down(&self) -> bool {
        self.contacts.iter().any(|contact| contact.source != Source::Hover)
    }

    /// The size of the window, in pixels.
    pub(crate) fn size(&self) -> Vec2 {
        self.size
    }

    pub(crate) fn set_hover(&mut self, hover: bool) {
        self.hover = hover;
        if !hover {
            self.lift(|source| source == Source::Hover);
        }
    }

    /// Input `on_control` starts no stroke.
    pub(crate) fn handle(&mut self, input: Input, on_control: bool) {
        if let Input::Touch { position, .. } = input {
            self.pending_move.take_if(|(cursor, _)| *cursor == position.into());
        }
        self.apply_pending_move();
        match input {
            Input::CursorMoved(position) => self.pending_move = Some((position.into(), on_control)),
            // Not every platform reports a drag outside the window, so do not join the two ends.
            Input::CursorEntered => {
                self.cursor = None;
                self.release(Source::is_mouse);
            }
            Input::CursorLeft => self.lift(|source| source == Source::Hover),
            Input::ButtonDown(_) if on_control => {}
            Input::ButtonDown(button) => self.press_button(button),
            Input::ButtonUp(button) => self.lift(|source| source == Source::Button(button)),
            Input::Touch { id, phase, position, force } => {
                let finger = |source| source == Source::Finger(id);
                match phase {
                    TouchPhase::Started if !on_control => self.press(Source::Finger(id), self.tool),
                    TouchPhase::Started | TouchPhase::Cancelled => self.lift(finger),
                    // A hovering pen moves with no start. It has no contact, so it is ignored.
                    TouchPhase::Moved | TouchPhase::Ended => {}
                }
                self.move_to(finger, position.into(), pressure(force));
                if phase == TouchPhase::Ended {
                    self.lift(finger);
                }
            }
            Input::Resized(size) => {
                self.size = nonzero(size);
                self.end_strokes();
            }
            Input::FocusLost => self.lift(|_| true),
        }
    }

    /// Ends every stroke. A pointer that is still down starts a new one when it next moves.
    pub(crate) fn end_strokes(&mut self) {
        self.release(|_| true);
    }

    /// Returns the strokes since the last call. Call it after a batch of input, not within one.
    pub(crate) fn take_strokes(&mut self) -> StrokeEvents {
        self.apply_pending_move();
        std::mem::take(&mut self.strokes)
    }

    /// Returns the distance dragged inside the window since the last call, in its widths.
    pub(crate) fn take_dragged(&mut self) -> f32 {
        std::mem::take(&mut self.dragged)
    }

    fn apply_pending_move(&mut self) {
        let Some((position, on_control)) = self.pending_move.take() else { return };
        self.cursor = Some(position);
        if on_control {
            self.lift(|source| source == Source::Hover);
        } else if self.hover && self.contacts.is_empty() && self.tool == Tool::Paint {
            self.add_contact(Source::Hover, Tool::Hover);
        }
        self.move_to(Source::is_mouse, position, None);
    }

    fn press_button(&mut self, button: Button) {
        let tool = match (button, self.tool) {
            (_, tool) if self.is_locked => tool,
            (Button::Left, tool) => tool,
            (Button::Right, Tool::Wall { .. }) => Tool::Erase,
            (Button::Right, _) => Tool::Stir,
        };
        self.press(Source::Button(button), tool);
        if let Some(position) = self.cursor {
            self.move_to(|source| source == Source::Button(button), position, None);
        }
    }

    fn press(&mut self, pressed: Source, tool: Tool) {
        // Touch ids are reused, so one whose end was lost may come down again.
        self.lift(|source| source == pressed || source == Source::Hover);
        self.add_contact(pressed, tool);
        self.strokes.by_finger = Some(!pressed.is_mouse());
    }

    fn add_contact(&mut self, source: Source, tool: Tool) {
        let pointer = self.next_pointer;
        self.next_pointer += 1;
        self.contacts.push(Contact { source, pointer, tool, last_position: None, pressure: 1.0 });
    }

    fn move_to(&mut self, which: impl Fn(Source) -> bool, to: Vec2, pressure: Option<f32>) {
        let position = (to / self.size).to_array();
        let inside = to.clamp(Vec2::ZERO, self.size);
        for contact in self.contacts.iter_mut().filter(|contact| which(contact.source)) {
            contact.pressure = pressure.unwrap_or(contact.pressure);
            let Contact { pointer, tool, source, pressure, .. } = *contact;
            let from = contact.last_position.replace(inside);
            self.strokes.events.push(match from {
                None => Event::Press { pointer, position, pressure, tool },
                Some(_) => Event::Move { pointer, position, pressure },
            });
            if let Some(from) = from.filter(|_| source != Source::Hover) {
                self.dragged += from.distance(inside) / self.size.x;
            }
        }
    }

    /// Ends these contacts' strokes, and keeps the contacts.
    fn release(&mut self, which: impl Fn(Source) -> bool) {
        for contact in self.contacts.iter_mut().filter(|contact| which(contact.source)) {
            if contact.last_position.take().is_some() {
                self.strokes.events.push(Event::Release { pointer: contact.pointer });
            }
        }
    }

    /// Ends these contacts' strokes, and removes the contacts.
    fn lift(&mut self, which: impl Fn(Source) -> bool) {
        self.release(&which);
        self.contacts.retain(|contact| !which(contact.source));
    }
}

fn nonzero(size: [u32; 2]) -> Vec2 {
    UVec2::from(size).max(UVec2::ONE).as_vec2()
}

/// Half of a pen's range is an ordinary stroke. Screens with no force sensor report 0, or nothing.
fn pressure(force: Option<f32>) -> Option<f32> {
    force.filter(|&force| force > 0.0).map(|force| (2.0 * force).min(2.0))
}
