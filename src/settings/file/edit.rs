//! Changing values in a TOML document without disturbing its comments and order.

use toml_edit::{DocumentMut, Item, Key, Table, TableLike};

use super::PRESETS;
use crate::settings::sources::MODES;
use crate::settings::{DEFAULT_PRESET, Group, Mode, is_preset_key};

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
pub fn move_flat_keys_to_mode(table: &mut dyn TableLike, mode: Mode) {
    for setting in Group::EachMode.settings() {
        let of_mode = table.get(MODES).and_then(|modes| modes.get(mode.name()));
        if of_mode.is_some_and(|numbers| numbers.get(setting.key).is_some()) {
            continue;
        }
        if let Some((key, number)) = take(table, setting.key) {
            inner_table(inner_table(table, MODES), mode.name())
                .entry_format(&key)
                .or_insert(number);
        }
    }
}

/// Where the changes to a preset are written.
pub fn table_for_preset<'a>(
    document: &'a mut DocumentMut,
    at_top: &str,
    preset: &str,
) -> &'a mut dyn TableLike {
    if is_same(at_top, preset) {
        return document.as_table_mut();
    }
    let name = spelling(document, preset).unwrap_or(preset.into());
    inner_table(inner_table(document.as_table_mut(), PRESETS), &name)
}

/// Moves the keys at the top into the table of their preset, and those of preset `to` to the top.
pub fn change_preset(document: &mut DocumentMut, at_top: &str, to: &str) {
    if !is_same(at_top, to) {
        for (key, item) in take_preset_keys(document.as_table_mut()) {
            put(table_for_preset(document, to, at_top), &key, item);
        }
        if spelling(document, to).is_some() {
            let waiting = table_for_preset(document, at_top, to);
            let (keys, is_emptied) = (take_preset_keys(waiting), waiting.is_empty());
            keys.into_iter().for_each(|(key, item)| put(document.as_table_mut(), &key, item));
            // Keys that this release does not know stay where they are.
            if is_emptied {
                take_waiting(document, to);
            }
        }
    }
    name_preset(document, to);
}

pub fn rename_preset(document: &mut DocumentMut, at_top: &str, from: &str, to: Option<&str>) {
    if is_same(at_top, from) {
        match to {
            Some(to) => name_preset(document, to),
            None => change_preset(document, at_top, DEFAULT_PRESET),
        }
    }
    if let (Some(waiting), Some(to)) = (take_waiting(document, from), to) {
        inner_table(document.as_table_mut(), PRESETS).insert(to, waiting);
    }
}

fn name_preset(document: &mut DocumentMut, name: &str) {
    if name == DEFAULT_PRESET {
        document.remove("preset");
    } else {
        merge(document.as_table_mut(), &toml::Table::from_iter([("preset".into(), name.into())]));
    }
}

fn is_same(name: &str, other: &str) -> bool {
    name.to_lowercase() == other.to_lowercase()
}

/// How the file spells the name of a preset's table, if it has one.
fn spelling(document: &DocumentMut, preset: &str) -> Option<String> {
    let mut tables = document.get(PRESETS)?.as_table_like()?.iter();
    tables.find(|(name, _)| is_same(name, preset)).map(|(name, _)| name.into())
}

fn take_waiting(document: &mut DocumentMut, preset: &str) -> Option<Item> {
    let name = spelling(document, preset)?;
    document.get_mut(PRESETS)?.as_table_like_mut()?.remove(&name)
}

fn take_preset_keys(table: &mut dyn TableLike) -> Vec<(Key, Item)> {
    let keys = Vec::from_iter(table.iter().map(|(key, _)| key.to_owned()));
    keys.iter().filter(|key| is_preset_key(key)).filter_map(|key| take(table, key)).collect()
}

/// The key comes with the comments above it.
fn take(table: &mut dyn TableLike, key: &str) -> Option<(Key, Item)> {
    Some((table.key(key)?.clone(), table.remove(key)?))
}

fn put(table: &mut dyn TableLike, key: &Key, item: Item) {
    table.remove(key);
    table.entry_format(key).or_insert(item);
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
