//! The keyboard.

use winit::keyboard::{Key, KeyCode, ModifiersState, NamedKey, PhysicalKey};

use super::action::{Action, WindowAction};
use crate::settings::Mode;

/// What a key asks for. `logical` is what is printed on it, and `physical` where it sits.
pub fn action(logical: &Key, physical: PhysicalKey, held: ModifiersState) -> Option<Action> {
    let window = |action| Some(Action::Window(action));
    let command = held.control_key() || held.super_key();
    if held.alt_key() {
        return None;
    }
    // Digits go by place, so that they work unshifted on AZERTY.
    match physical {
        _ if command => {}
        PhysicalKey::Code(KeyCode::Digit1 | KeyCode::Numpad1) => {
            return Some(Action::Mode(Mode::Flow));
        }
        PhysicalKey::Code(KeyCode::Digit2 | KeyCode::Numpad2) => {
            return Some(Action::Mode(Mode::Bloom));
        }
        PhysicalKey::Code(KeyCode::Digit3 | KeyCode::Numpad3) => {
            return Some(Action::Mode(Mode::Swirl));
        }
        PhysicalKey::Code(KeyCode::Digit4 | KeyCode::Numpad4) => {
            return Some(Action::Mode(Mode::Zen));
        }
        PhysicalKey::Code(KeyCode::Digit5 | KeyCode::Numpad5) => return Some(Action::NextFlame),
        _ => {}
    }
    match (logical, command) {
        (Key::Named(NamedKey::Space), false) => Some(Action::Burst),
        (Key::Named(NamedKey::Tab), false) => window(WindowAction::Settings),
        (Key::Named(NamedKey::F11), false) => window(WindowAction::Fullscreen),
        (Key::Named(NamedKey::Escape), _) => window(WindowAction::Escape),
        (Key::Character(text), _) => match (letter(text, physical)?, command) {
            ('z', true) => Some(Action::Undo),
            ('q', true) => window(WindowAction::Quit),
            ('s', _) => Some(Action::SavePicture),
            ('c', false) => Some(Action::Clear),
            ('p', false) => Some(Action::Pause),
            ('r', false) => Some(Action::Record),
            ('a', false) => Some(Action::Ambient),
            ('m', false) => Some(Action::NextSymmetry),
            ('w', false) => Some(Action::Walls),
            ('k', false) => Some(Action::NextPalette),
            ('h' | '?', false) => window(WindowAction::Help),
            ('f', false) => window(WindowAction::Fullscreen),
            _ => None,
        },
        _ => None,
    }
}

/// A keyboard for another alphabet has the Latin letters in their American places.
fn letter(text: &str, physical: PhysicalKey) -> Option<char> {
    let printed = match physical {
        PhysicalKey::Code(code) if !text.is_ascii() => {
            format!("{code:?}").strip_prefix("Key")?.parse()
        }
        _ => text.parse::<char>(),
    };
    Some(printed.ok()?.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(text: &str, code: KeyCode, held: ModifiersState) -> String {
        format!("{:?}", action(&Key::Character(text.into()), PhysicalKey::Code(code), held))
    }

    #[test]
    fn digits_go_by_place_and_letters_by_name() {
        let none = ModifiersState::empty();
        assert_eq!(typed("é", KeyCode::Digit2, none), "Some(Mode(Bloom))");
        assert_eq!(typed("4", KeyCode::Numpad4, none), "Some(Mode(Zen))");
        assert_eq!(typed("a", KeyCode::KeyQ, none), "Some(Ambient)");
        assert_eq!(typed("C", KeyCode::KeyC, ModifiersState::SHIFT), "Some(Clear)");
        assert_eq!(typed("з", KeyCode::KeyP, none), "Some(Pause)");
    }

    #[test]
    fn quit_and_undo_need_the_command_key_and_copy_does_not_clear() {
        assert_eq!(typed("q", KeyCode::KeyQ, ModifiersState::empty()), "None");
        assert_eq!(typed("q", KeyCode::KeyQ, ModifiersState::SUPER), "Some(Window(Quit))");
        assert_eq!(typed("z", KeyCode::KeyZ, ModifiersState::CONTROL), "Some(Undo)");
        assert_eq!(typed("c", KeyCode::KeyC, ModifiersState::CONTROL), "None");
    }
}
