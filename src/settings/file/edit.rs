//! Changing values in a TOML document without disturbing its comments and order.

use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::settings::sources::MODES;
use crate::settings::{Group, Mode};

pub fn merge(table: &mut dyn TableLike, changes: &toml::Table) {
    for (key, change) in changes {
        if let Some(changes) = change.as_table() {
            merge(inner_table(table, key), changes);
            continue;
        }
        let mut value: toml_edit::Value =
            change.to_string().parse().expect("what toml writes, toml_edit reads");
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => drop(table.insert(key, value.into())),
        }
    }
}

/// Moves flat keys such as `curl`, with their comments, into the table of the mode that they
/// were applied to. Left where they are, they would apply to whichever mode is saved next.
pub fn move_flat_keys_to_mode(document: &mut DocumentMut, mode: Mode) {
    for setting in Group::EachMode.settings() {
        let of_mode = document.get(MODES).and_then(|modes| modes.get(mode.name()));
        if of_mode.is_some_and(|numbers| numbers.get(setting.key).is_some()) {
            continue;
        }
        if let Some((key, number)) = document.remove_entry(setting.key) {
            let numbers = inner_table(inner_table(document.as_table_mut(), MODES), mode.name());
            numbers.entry_format(&key).or_insert(number);
        }
    }
}

/// The table under `key`, made if there is none.
fn inner_table<'a>(table: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    if !table.get(key).is_some_and(Item::is_table_like) {
        let mut inner = Table::new();
        // No bare `[modes]` heading above `[modes.zen]`.
        inner.set_implicit(true);
        table.insert(key, inner.into());
    }
    table.get_mut(key).and_then(Item::as_table_like_mut).expect("it was just made")
}
