//! What the view tells the model.

use booking::tools::Choices;
use widget_core::HandOff;
use widget_protocol::data;

#[data]
pub struct BookingConfirmed {
    pub booking: String,
    pub choices: Choices,
}

impl HandOff for BookingConfirmed {
    const NAME: &str = "booking_confirmed";

    fn report(&self) -> String {
        "The user confirmed their workshop appointment.".into()
    }

    fn next_step(&self) -> String {
        "Do not book it again. Say briefly what to bring.".into()
    }
}

#[data]
pub struct NoTimeSuits {
    pub booking: String,
}

impl HandOff for NoTimeSuits {
    const NAME: &str = "no_time_suits";

    fn report(&self) -> String {
        "None of the free times suits the user.".into()
    }

    fn next_step(&self) -> String {
        "Ask when they are free, then use choose_day to look for a match.".into()
    }
}
