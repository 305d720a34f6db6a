//! The mouse and the fingers, as strokes. Everything that can go missing or jump is mended here.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::event::{Force, MouseButton, Touch, TouchPhase, WindowEvent};

use crate::input::{Event, Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Button(MouseButton),
    Finger(u64),
    Hover,
}

#[derive(Debug)]
struct Contact {
    source: Source,
    pointer: u64,
    tool: Tool,
    /// Where its stroke has got to; `None` if the next position starts a new one.
    reached: Option<Vec2>,
}

/// What the pointers have done since they were last asked.
#[derive(Debug, Default)]
pub struct Strokes {
    pub events: Vec<Event>,
    /// Dragging within the window, in its widths.
    pub dragged: f32,
    /// Whether the latest press was a finger's, if there was a press.
    pub by_finger: Option<bool>,
}

#[derive(Debug)]
pub struct Pointers {
    /// What the left button and fingers do.
    pub tool: Tool,
    hover: bool,
    /// In pixels.
    size: Vec2,
    cursor: Option<PhysicalPosition<f64>>,
    /// X11 sends a false cursor move just before a touch, so a move waits for the next event.
    unconfirmed: Option<(PhysicalPosition<f64>, bool)>,
    contacts: Vec<Contact>,
    next_pointer: u64,
    strokes: Strokes,
}

impl Pointers {
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            tool: Tool::Paint,
            hover: false,
            size: pixels(size),
            cursor: None,
            unconfirmed: None,
            contacts: Vec::new(),
            next_pointer: 0,
            strokes: Strokes::default(),
        }
    }

    /// Whether a button or a finger is down on the canvas.
    pub fn any_down(&self) -> bool {
        self.contacts.iter().any(|contact| contact.source != Source::Hover)
    }

    pub fn set_hover(&mut self, hover: bool) {
        self.hover = hover;
        if !hover {
            self.lift(|source| source == Source::Hover);
        }
    }

    /// An event that a control has `claimed` starts no stroke.
    pub fn handle(&mut self, event: &WindowEvent, claimed: bool) {
        if let WindowEvent::Touch(touch) = event {
            self.unconfirmed.take_if(|(position, _)| *position == touch.location);
        }
        self.confirm_cursor();
        match *event {
            WindowEvent::CursorMoved { position, .. } => {
                self.unconfirmed = Some((position, claimed))
            }
            WindowEvent::MouseInput { state, button, .. } if !state.is_pressed() => {
                self.lift(|source| source == Source::Button(button));
            }
            WindowEvent::MouseInput { button, .. } if !claimed => self.press_button(button),
            WindowEvent::Touch(touch) => self.touch(touch, claimed),
            WindowEvent::CursorLeft { .. } => self.lift(|source| source == Source::Hover),
            // Not every platform follows a drag outside the window.
            WindowEvent::CursorEntered { .. } => {
                self.cursor = None;
                self.interrupt(|source| !matches!(source, Source::Finger(_)));
            }
            WindowEvent::Resized(size) => {
                self.size = pixels(size.into());
                self.restart_strokes();
            }
            // The release may go to another window, and Windows and X11 cancel no touches.
            WindowEvent::Focused(false) | WindowEvent::Occluded(true) => self.lift(|_| true),
            _ => {}
        }
    }

    /// Ends every stroke. What is still down starts a new one when it next moves.
    pub fn restart_strokes(&mut self) {
        self.interrupt(|_| true);
    }

    /// Call once the platform's burst of events is over.
    pub fn take(&mut self) -> Strokes {
        self.confirm_cursor();
        std::mem::take(&mut self.strokes)
    }

    fn confirm_cursor(&mut self) {
        let Some((position, claimed)) = self.unconfirmed.take() else { return };
        self.cursor = Some(position);
        if claimed {
            self.lift(|source| source == Source::Hover);
        } else if self.hover && self.contacts.is_empty() && self.tool == Tool::Paint {
            self.add(Source::Hover, Tool::Hover);
        }
        self.follow(|source| !matches!(source, Source::Finger(_)), position, 1.0);
    }

    fn press_button(&mut self, button: MouseButton) {
        let tool = match (button, self.tool) {
            (MouseButton::Left, tool) => tool,
            (MouseButton::Right, Tool::Wall { .. }) => Tool::Erase,
            (MouseButton::Right, _) => Tool::Stir,
            _ => return,
        };
        self.press(Source::Button(button), tool);
        if let Some(position) = self.cursor {
            self.follow(|source| source == Source::Button(button), position, 1.0);
        }
    }

    fn touch(&mut self, touch: Touch, claimed: bool) {
        let this_finger = |source| source == Source::Finger(touch.id);
        match touch.phase {
            TouchPhase::Started if !claimed => self.press(Source::Finger(touch.id), self.tool),
            TouchPhase::Started | TouchPhase::Cancelled => self.lift(this_finger),
            // A hovering pen moves with no start, and has no contact to follow it.
            TouchPhase::Moved | TouchPhase::Ended => {}
        }
        self.follow(this_finger, touch.location, pressure(touch.force));
        if touch.phase == TouchPhase::Ended {
            self.lift(this_finger);
        }
    }

    fn press(&mut self, pressed: Source, tool: Tool) {
        // Touch ids are reused, so one whose end was lost may come down again.
        self.lift(|source| source == pressed || source == Source::Hover);
        self.add(pressed, tool);
        self.strokes.by_finger = Some(matches!(pressed, Source::Finger(_)));
    }

    fn add(&mut self, source: Source, tool: Tool) {
        self.contacts.push(Contact { source, pointer: self.next_pointer, tool, reached: None });
        self.next_pointer += 1;
    }

    fn follow(&mut self, which: impl Fn(Source) -> bool, to: PhysicalPosition<f64>, pressure: f32) {
        let to = Vec2::new(to.x as f32, to.y as f32);
        let position = (to / self.size).to_array();
        let inside = to.clamp(Vec2::ZERO, self.size);
        for contact in self.contacts.iter_mut().filter(|contact| which(contact.source)) {
            let Contact { pointer, tool, source, .. } = *contact;
            let from = contact.reached.replace(inside);
            self.strokes.events.push(match from {
                None => Event::Press { pointer, position, pressure, tool },
                Some(_) => Event::Move { pointer, position, pressure },
            });
            if let Some(from) = from.filter(|_| source != Source::Hover) {
                self.strokes.dragged += from.distance(inside) / self.size.x;
            }
        }
    }

    fn interrupt(&mut self, which: impl Fn(Source) -> bool) {
        for contact in self.contacts.iter_mut().filter(|contact| which(contact.source)) {
            if contact.reached.take().is_some() {
                self.strokes.events.push(Event::Release { pointer: contact.pointer });
            }
        }
    }

    fn lift(&mut self, which: impl Fn(Source) -> bool) {
        self.interrupt(&which);
        self.contacts.retain(|contact| !which(contact.source));
    }
}

fn pixels([width, height]: [u32; 2]) -> Vec2 {
    Vec2::new(width as f32, height as f32).max(Vec2::ONE)
}

/// Half of a pen's range is an ordinary stroke. Screens that cannot feel force report 0, or none.
fn pressure(force: Option<Force>) -> f32 {
    let reported = force.map(|force| force.normalized() as f32).filter(|&force| force > 0.0);
    reported.map_or(1.0, |force| (2.0 * force).min(2.0))
}

#[cfg(test)]
mod tests;
