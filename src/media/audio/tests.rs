use std::f32::consts::TAU;

use super::*;
use crate::engine::Random;

pub(crate) const RATE: u32 = 22_050;

/// Mono samples of `signal`, which takes seconds.
pub(crate) fn sampled(rate: u32, seconds: f32, mut signal: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..(seconds * rate as f32) as u32)
        .map(|index| signal((f64::from(index) / f64::from(rate)) as f32))
        .collect()
}

/// A kick drum, `age` seconds after it was struck.
pub(crate) fn kick(age: f32) -> f32 {
    0.6 * (-age / 0.06).exp() * (TAU * (55.0 * age + 2.5 * (1.0 - (-age / 0.03).exp()))).sin()
}

/// Kicks with this period from 0 s, a hi-hat between them, and a chord.
pub(crate) fn band(period: f32) -> impl FnMut(f32) -> f32 {
    let mut random = Random::new(1);
    let mut last = 0.0;
    move |time| {
        let noise = random.within(-1.0..1.0);
        let hat = 0.08
            * (noise - std::mem::replace(&mut last, noise))
            * (-((time + period / 2.0) % period) / 0.02).exp();
        let chord: f32 =
            [440.0, 660.0, 1110.0].iter().map(|hertz| 0.03 * (TAU * hertz * time).sin()).sum();
        kick(time % period) + hat + chord
    }
}

pub(crate) fn analysed(rate: u32, samples: &[f32]) -> Vec<(f32, Sound)> {
    let mut reports = Vec::new();
    Analyser::new(rate, 1).feed(samples, |seconds, sound| reports.push((seconds as f32, sound)));
    reports
}

fn times(reports: &[(f32, Sound)], hit: fn(&Sound) -> f32) -> Vec<f32> {
    reports.iter().filter(|(_, sound)| hit(sound) > 0.0).map(|&(seconds, _)| seconds).collect()
}

#[test]
fn every_kick_is_heard_within_30_ms_and_the_hats_are_no_beats_at_any_rate() {
    for rate in [8000, 22_050, 44_100, 48_000, 96_000] {
        let reports = analysed(rate, &sampled(rate, 8.0, band(0.5)));
        let late: Vec<_> = reports.into_iter().filter(|&(seconds, _)| seconds > 3.9).collect();
        let kicks = times(&late, |sound| sound.kick);
        let beats = times(&late, |sound| sound.beat);
        assert!(
            kicks.len() == 8 && kicks.iter().chain(&beats).all(|at| at % 0.5 < 0.03),
            "{rate}: {kicks:?} {beats:?}"
        );
        assert!(
            beats.len() >= 8 && times(&late, |sound| sound.onset).len() == 16,
            "{rate}: {beats:?}"
        );
    }
}

#[test]
fn a_first_kick_out_of_silence_and_kicks_with_no_rhythm_are_all_beats() {
    let starts = [1.0, 1.7, 2.15, 3.2, 3.75, 7.0];
    let drum = |time: f32| {
        starts.iter().filter(|&&start| time >= start).map(|start| kick(time - start)).sum()
    };
    let beats = times(&analysed(RATE, &sampled(RATE, 7.5, drum)), |sound| sound.beat);
    assert!(
        starts.iter().all(|start| beats.iter().any(|at| (0.0..0.03).contains(&(at - start)))),
        "{beats:?}"
    );
}

#[test]
fn stereo_in_opposite_phase_gives_what_mono_does() {
    let mono = sampled(RATE, 2.0, band(0.5));
    let stereo: Vec<_> = mono.iter().flat_map(|&sample| [sample, -sample]).collect();
    let mut reports = Vec::new();
    Analyser::new(RATE, 2).feed(&stereo, |seconds, sound| reports.push((seconds as f32, sound)));
    assert_eq!(times(&reports, |sound| sound.kick).len(), 4);
    assert_eq!(reports, analysed(RATE, &mono));
}

#[test]
fn a_quiet_song_gives_what_a_loud_one_does() {
    let loud = sampled(RATE, 4.0, band(0.45));
    let quiet: Vec<_> = loud.iter().map(|sample| sample / 40.0).collect();
    let [loud, quiet] = [loud, quiet].map(|samples| analysed(RATE, &samples));
    assert_eq!(times(&loud, |sound| sound.kick), times(&quiet, |sound| sound.kick));
    let loud = loud.last().unwrap().1.to_array();
    let quiet = quiet.last().unwrap().1.to_array();
    assert!(loud.iter().zip(quiet).all(|(a, b)| (a - b).abs() < 0.1), "{loud:?} {quiet:?}");
}

#[test]
fn silence_hum_and_hiss_of_any_colour_and_level_give_nothing() {
    for (seed, level) in (0..).zip([0.0, 0.0001, 0.0002, 0.0003, 0.001, 0.03, 0.5]) {
        // White, and through two low-pass filters.
        for smoothing in [0.0, 0.7, 0.95] {
            let mut random = Random::new(seed);
            let mut filtered = 0.0;
            let hiss = |time: f32| {
                filtered = smoothing * filtered + (1.0 - smoothing) * random.within(-1.0..1.0);
                level * (filtered + 0.02 + 0.05 * (TAU * 50.0 * time).sin()) * f32::from(time > 0.5)
            };
            assert_eq!(
                analysed(RATE, &sampled(RATE, 12.0, hiss)).first(),
                None,
                "{level} {smoothing}"
            );
        }
    }
}

#[test]
fn music_ends_with_one_report_of_silence_and_a_held_note_does_not_end() {
    let mut song = band(0.5);
    let reports = analysed(RATE, &sampled(RATE, 6.0, |time| song(time) * f32::from(time < 2.0)));
    let (end, last) = reports.last().unwrap();
    assert!(
        last.is_silence()
            && *end < 4.0
            && reports.iter().filter(|(_, sound)| sound.is_silence()).count() == 1
    );
    let note = analysed(RATE, &sampled(RATE, 6.0, |time| 0.1 * (TAU * 440.0 * time).sin()));
    assert!(note[0].0 < 0.1 && note.iter().all(|(_, sound)| !sound.is_silence()));
}

#[test]
fn the_swell_falls_in_a_break_and_rises_in_a_build_up() {
    let mut song = band(0.5);
    let gain = |time: f32| match time {
        8.0..11.0 => 0.1,
        11.0.. => 0.5 + 0.5 * (time - 11.0),
        _ => 1.0,
    };
    let reports = analysed(RATE, &sampled(RATE, 15.0, |time| song(time) * gain(time)));
    let swell = [7.9, 10.9, 14.9]
        .map(|time| reports.iter().find(|report| report.0 > time).unwrap().1.swell);
    assert!((0.4..0.75).contains(&swell[0]) && swell[1] < 0.15 && swell[2] > 0.9, "{swell:?}");
}

#[test]
fn how_the_samples_are_cut_up_does_not_matter_and_nonsense_is_harmless() {
    let mono = sampled(RATE, 1.0, band(0.3));
    let mut analyser = Analyser::new(RATE, 2);
    let mut reports = Vec::new();
    for piece in mono.iter().flat_map(|&sample| [sample; 2]).collect::<Vec<_>>().chunks(333) {
        analyser.feed(piece, |seconds, sound| reports.push((seconds as f32, sound)));
    }
    assert_eq!(reports, analysed(RATE, &mono));
    let nonsense = [f32::NAN, f32::INFINITY, 1e30, -1e30, 0.0].repeat(9000);
    for rate in [0, 1, 100, RATE, u32::MAX] {
        let reports = analysed(rate, &[&nonsense[..], &mono].concat());
        assert!(
            reports
                .iter()
                .flat_map(|(_, sound)| sound.to_array())
                .all(|number| (0.0..=1.0).contains(&number))
        );
    }
}
