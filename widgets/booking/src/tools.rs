use widget_protocol::{data, tool};

/// Start booking an appointment at a sample bicycle workshop. The user makes each choice in the
/// widget. It tells you `booking_confirmed` at the end, or `no_time_suits` if they need help.
#[tool(output = Booking, title = "Start a booking", widget = "booking", model_only)]
pub struct StartBooking {
    /// Give it if the user has already said what they need.
    pub service: Option<Service>,
}

/// Read how far a booking has come.
#[tool(output = Booking, title = "Read a booking", read_only, idempotent)]
pub struct GetBooking {
    /// The `booking` that start_booking gave.
    pub booking: String,
}

/// Choose the service of a booking.
#[tool(output = Booking, title = "Choose a service", idempotent)]
pub struct ChooseService {
    /// The `booking` that start_booking gave.
    pub booking: String,
    pub service: Service,
}

/// Choose the day of a booking that has a service.
#[tool(output = Booking, title = "Choose a day", idempotent)]
pub struct ChooseDay {
    /// The `booking` that start_booking gave.
    pub booking: String,
    /// One of its `options`, such as 2027-03-05.
    pub day: String,
}

/// Choose the time of a booking that has a day. It is not held until the booking is confirmed.
#[tool(output = Booking, title = "Choose a time", idempotent)]
pub struct ChooseTime {
    /// The `booking` that start_booking gave.
    pub booking: String,
    /// The day that the user is choosing for.
    pub day: String,
    /// One of its `options`, such as 09:30, on the workshop's clock.
    pub time: String,
}

/// Confirm a booking that has a time. Check `problem`: someone else may have taken that time.
#[tool(output = Booking, title = "Confirm a booking", idempotent)]
pub struct ConfirmBooking {
    /// The `booking` that start_booking gave.
    pub booking: String,
    /// The day and time that the user agreed to. If the booking has moved on from them, it is not confirmed.
    pub day: String,
    pub time: String,
    /// Whose appointment it is.
    #[schemars(length(min = 1, max = 100))]
    pub name: String,
}

/// Take back a step's choice, and those after it.
#[tool(output = Booking, title = "Change a choice", app_only, idempotent)]
pub struct ReopenStep {
    /// The `booking` that start_booking gave.
    pub booking: String,
    pub step: Step,
}

#[data]
#[derive(Copy)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    FlatTyre,
    TuneUp,
    BikeFit,
}

impl Service {
    pub const ALL: [Self; 3] = [Self::FlatTyre, Self::TuneUp, Self::BikeFit];

    /// In US cents.
    pub fn price(self) -> i64 {
        [1800, 6500, 9000][self as usize]
    }
}

#[data]
#[derive(Copy, PartialOrd)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    Service,
    Day,
    Time,
    Confirm,
    Booked,
}

/// Why the last choice did not hold. It is data, so that the view can say it in the user's language.
#[data]
#[derive(Copy)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    DayUnavailable,
    TimeTaken,
    Changed,
}

#[data]
#[derive(Default)]
pub struct Choices {
    pub service: Option<Service>,
    pub day: Option<String>,
    pub time: Option<String>,
    pub name: Option<String>,
}

#[data]
pub struct Booking {
    /// Names this booking. Without sign-in, whoever has it can read and change the booking.
    pub booking: String,
    /// What is to be decided now.
    pub step: Step,
    pub choices: Choices,
    /// The days, or the times, that are free.
    pub options: Vec<String>,
    pub problem: Option<Problem>,
}
