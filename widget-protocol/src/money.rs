//! Amounts of money, which are integers in their currency's minor unit.

/// `19.99` for 1999 and `EUR`; `1999` for `JPY`; `1.999` for `KWD`.
pub fn decimal(minor_amount: i64, currency: &str) -> String {
    let units = minor_units(currency);
    let sign = if minor_amount < 0 { "-" } else { "" };
    let (amount, scale) = (minor_amount.unsigned_abs(), 10_u64.pow(units));
    match units as usize {
        0 => format!("{sign}{amount}"),
        width => format!("{sign}{}.{:0width$}", amount / scale, amount % scale),
    }
}

/// How many decimals an ISO 4217 currency's minor unit has. `Intl` knows only how many are
/// customarily shown, which differs for the forint, the rupiah, the Iraqi dinar and others.
pub fn minor_units(currency: &str) -> u32 {
    let is_in = |codes: &str| codes.split(' ').any(|code| code.eq_ignore_ascii_case(currency));
    if is_in("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF") {
        0
    } else if is_in("BHD IQD JOD KWD LYD OMR TND") {
        3
    } else if is_in("CLF UYW") {
        4
    } else {
        2
    }
}
