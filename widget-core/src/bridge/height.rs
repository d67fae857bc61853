//! Which measured heights to report.
//!
//! A host applies each reported height to the frame. Content that is sized by the frame (`100vh`
//! plus a margin) then grows again, for ever. Content that merely grew at the same moment looks the
//! same, so a suspect is given a pause to tell the two apart.

/// What to do with a measurement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Report it now.
    Report,
    /// Report it after a pause, unless another measurement comes first.
    ReportLater,
    /// The host has it, or reporting it would feed a loop.
    Skip,
}

/// Decides which heights reach the host.
#[derive(Debug, Default)]
pub struct HeightGovernor {
    /// Content and frame height when last measured.
    last: Option<(f64, f64)>,
    /// Measurements in a row in which the content followed the frame.
    echoes: u8,
}

impl HeightGovernor {
    /// Takes the content's height and the frame's.
    pub fn measured(&mut self, content: f64, frame: f64) -> Verdict {
        let Some((last_content, last_frame)) = self.last.replace((content, frame)) else {
            return Verdict::Report;
        };
        if content == last_content {
            if frame != last_frame {
                self.echoes = 0;
            }
            return Verdict::Skip;
        }
        let followed_frame = (content - last_content) * (frame - last_frame) > 0.0;
        self.echoes = if followed_frame { self.echoes.saturating_add(1) } else { 0 };
        match self.echoes {
            0 | 1 => Verdict::Report,
            2 => Verdict::ReportLater,
            _ => Verdict::Skip,
        }
    }
}
