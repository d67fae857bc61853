use widget_core::bridge::{HeightGovernor, Verdict};

/// Plays a host that applies each report. Gives the heights that it was told.
fn reports(content: impl Fn(f64, usize) -> f64) -> Vec<f64> {
    let (mut governor, mut frame, mut reports) = (HeightGovernor::default(), 150.0, Vec::new());
    for round in 0..50 {
        let height = content(frame, round);
        let verdict = governor.measured(height, frame);
        // In a pause the frame stands still, and only content with a life of its own moves.
        if verdict == Verdict::Report
            || verdict == Verdict::ReportLater && content(frame, round + 1) == height
        {
            frame = height;
            reports.push(height);
        }
    }
    reports
}

#[test]
fn content_that_follows_the_frame_stops_within_a_few_rounds() {
    assert_eq!(reports(|frame, _| frame + 16.0), [166.0, 182.0, 198.0]);
    assert_eq!(reports(|frame, _| frame / 2.0).len(), 3);
}

#[test]
fn content_that_grows_or_shrinks_by_itself_ends_on_its_true_height() {
    for steps in 0..20 {
        for step in [16.0, -16.0] {
            let height = |round: usize| 400.0 + step * round.min(steps) as f64;
            assert_eq!(
                reports(|_, round| height(round)).last(),
                Some(&height(steps)),
                "{steps} steps"
            );
        }
    }
}
