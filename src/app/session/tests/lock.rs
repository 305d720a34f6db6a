use super::*;
use crate::app::ui::keys;

#[test]
fn under_the_lock_every_touch_paints_and_nothing_is_changed_saved_or_closed() {
    let home = TempDir::new().unwrap();
    let mut run = Run::with_flags(home.path(), &[("brush", "comb"), ("debug_view", "divergence")]);
    let settings = run.session.settings().clone();
    [Action::ToggleWalls, Action::TogglePause, Action::Lock]
        .into_iter()
        .for_each(|action| run.perform(action));
    run.sweep();
    let painted = run.pixels();
    assert!(painted.chunks(4).filter(|pixel| pixel[..3].iter().max() > Some(&100)).count() > 100);

    let others = [
        Action::SetSettings(run.edited("glow", "3")),
        Action::Job(Job::Open(vec!["a.png".into()])),
    ];
    for action in keys::bindings().map(|(_, action)| action.clone()).chain(others) {
        run.session.perform(action);
    }
    assert!(run.session.finish_batch().is_empty() && run.pixels() == painted);
    assert_eq!(*run.session.settings(), settings);

    run.perform(Action::Unlock);
    assert_eq!(run.session.player.engine().settings().brush, settings.brush);
    run.quit();
    assert_eq!(home.path().read_dir().unwrap().count(), 0);
}
