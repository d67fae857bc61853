//! The few words that components say by themselves.

use leptos::prelude::*;

/// Something that a component says by itself, mostly to screen readers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Word {
    Close,
    Copy,
    Copied,
    DragHelp,
    ExitDisplayMode,
    Fullscreen,
    Loading,
    Move,
    MoveHere,
    Next,
    NoRows,
    PictureInPicture,
    Previous,
    Remove,
    TryAgain,
    ZoomIn,
    ZoomOut,
}

#[derive(Clone, Copy)]
struct Translation(Callback<Word, Option<String>>);

/// Translates the components below the caller. `translate` may read signals. `None` keeps English.
pub fn provide_words(translate: impl Fn(Word) -> Option<String> + Send + Sync + 'static) {
    provide_context(Translation(Callback::new(translate)));
}

impl Word {
    pub(crate) fn or(self, english: &'static str) -> TextProp {
        match use_context() {
            Some(Translation(translate)) => {
                (move || translate.run(self).unwrap_or_else(|| english.into())).into()
            }
            None => english.into(),
        }
    }
}
