//! What lets one statement run on both databases. Parameters are always written `$1`.

use arcade_protocol::PlayerKey;
use serde::de::DeserializeOwned;
use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfo, AnyValueRef};
use sqlx::error::BoxDynError;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Database, Decode, Postgres, Row, Type};

/// The most rows of one statement.
pub(super) const ROWS: usize = 1000;
/// A statement of a few rows stays prepared. One for each length would crowd all others out.
const KEPT_ROWS: usize = 2;

pub(super) type Query = sqlx::query::Query<'static, Any, AnyArguments>;

/// A boolean, which SQLite gives as a number.
pub(super) struct Flag(pub(super) bool);

impl Type<Any> for Flag {
    fn type_info() -> AnyTypeInfo {
        <bool as Type<Any>>::type_info()
    }

    fn compatible(other: &AnyTypeInfo) -> bool {
        <bool as Type<Any>>::compatible(other) || <i64 as Type<Any>>::compatible(other)
    }
}

impl Decode<'_, Any> for Flag {
    fn decode(value: AnyValueRef<'_>) -> Result<Self, BoxDynError> {
        let number = <i64 as Decode<Any>>::decode(value.clone()).map(|number| number != 0);
        number.or_else(|_| <bool as Decode<Any>>::decode(value)).map(Self)
    }
}

/// A number with no sign, which PostgreSQL has no type for.
pub(super) struct Unsigned<T>(pub(super) T);

impl<T> Type<Any> for Unsigned<T> {
    fn type_info() -> AnyTypeInfo {
        <i64 as Type<Any>>::type_info()
    }

    fn compatible(other: &AnyTypeInfo) -> bool {
        <i64 as Type<Any>>::compatible(other)
    }
}

impl<T: TryFrom<i64, Error: Into<BoxDynError>>> Decode<'_, Any> for Unsigned<T> {
    fn decode(value: AnyValueRef<'_>) -> Result<Self, BoxDynError> {
        T::try_from(<i64 as Decode<Any>>::decode(value)?).map(Self).map_err(Into::into)
    }
}

/// Implements `FromRow` for a struct whose fields are named like the columns. Each group of fields
/// starts with the function of this module that reads it. sqlx's own derive would make a first build
/// compile sqlx twice.
macro_rules! from_row {
    ($type:ty { $($read:ident: $($field:ident),+);+ }) => {
        impl sqlx::FromRow<'_, sqlx::any::AnyRow> for $type {
            fn from_row(row: &sqlx::any::AnyRow) -> sqlx::Result<Self> {
                Ok(Self { $($($field: $crate::store::sql::$read(row, stringify!($field))?),+),+ })
            }
        }
    };
}
pub(super) use from_row;

pub(super) fn column<'r, T: Decode<'r, Any> + Type<Any>>(
    row: &'r AnyRow,
    column: &str,
) -> sqlx::Result<T> {
    row.try_get(column)
}

pub(super) fn flag(row: &AnyRow, column: &str) -> sqlx::Result<bool> {
    row.try_get(column).map(|Flag(flag)| flag)
}

pub(super) fn player_key(row: &AnyRow, column: &str) -> sqlx::Result<Option<PlayerKey>> {
    let bytes: Option<&[u8]> = row.try_get(column)?;
    Ok(bytes.and_then(|bytes| bytes.try_into().ok()).map(PlayerKey))
}

pub(super) fn unsigned<T>(row: &AnyRow, column: &str) -> sqlx::Result<T>
where
    T: TryFrom<i64, Error: Into<BoxDynError>>,
{
    row.try_get(column).map(|Unsigned(number)| number)
}

/// One of the protocol's enums, stored under its variant's name in JSON, which never changes.
pub(super) fn variant<T: DeserializeOwned>(row: &AnyRow, of: &str, name: &str) -> sqlx::Result<T> {
    let unknown = |_| sqlx::Error::Decode(format!("{of}'s {name} is unknown").into());
    serde_json::from_value(row.try_get::<&str, _>(name)?.into()).map_err(unknown)
}

/// A statement that is put together from the store's own texts, and never from a user's.
pub(super) fn built(parts: &[&str]) -> Query {
    sqlx::query(AssertSqlSafe(parts.concat()))
}

/// A value of any column.
#[derive(serde::Serialize)]
pub(super) enum Cell {
    Flag(Option<bool>),
    Integer(Option<i64>),
    Real(Option<f64>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

macro_rules! cells_from {
    ($($kind:ident: $($type:ty),*;)*) => {$($(
        impl From<$type> for Cell {
            fn from(value: $type) -> Self {
                Self::$kind(Some(value.into()))
            }
        }

        impl From<Option<$type>> for Cell {
            fn from(value: Option<$type>) -> Self {
                Self::$kind(value.map(Into::into))
            }
        }
    )*)*};
}

cells_from! {
    Flag: bool;
    Integer: i64, i16, u32, u8;
    Real: f64;
    Text: String, &str;
    Bytes: Vec<u8>, &[u8];
}

/// One row for [`for_rows`].
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::sql::Cell::from($value)),*] };
}
pub(super) use row;

/// Runs `statement` with `rows` in place of its `{}`, and gives what it returns. A batch thus takes as
/// many trips to the database as a single write. It can have no other parameters.
pub(super) async fn for_rows(
    db: &mut AnyConnection,
    statement: &str,
    mut rows: Vec<Vec<Cell>>,
) -> sqlx::Result<Vec<AnyRow>> {
    // SQLite takes quadratic time over numbered parameters.
    let (is_numbered, mut returned) = (db.backend_name() == Postgres::NAME, Vec::new());
    while !rows.is_empty() {
        let (some, mut values, mut count) = (rows.drain(..rows.len().min(ROWS)), Vec::new(), 0);
        let is_kept = some.len() <= KEPT_ROWS || some.len() == ROWS;
        for row in some.as_slice() {
            let marks = (count + 1..=count + row.len())
                .map(|number| if is_numbered { format!("${number}") } else { "?".into() });
            values.push(format!("({})", marks.collect::<Vec<_>>().join(", ")));
            count += row.len();
        }
        let query = built(&[&statement.replace("{}", &values.join(", "))]).persistent(is_kept);
        let query = some.flatten().fold(query, |query, cell| match cell {
            Cell::Flag(value) => query.bind(value),
            Cell::Integer(value) => query.bind(value),
            Cell::Real(value) => query.bind(value),
            Cell::Text(value) => query.bind(value),
            Cell::Bytes(value) => query.bind(value),
        });
        returned.extend(query.fetch_all(&mut *db).await?);
    }
    Ok(returned)
}
