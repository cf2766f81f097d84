//! What lets one statement run on both databases. Parameters are always written `$1`.

use sqlx::any::{AnyArguments, AnyRow, AnyTypeInfo, AnyValueRef};
use sqlx::error::BoxDynError;
use sqlx::{Any, AssertSqlSafe, Decode, Row, Type};

/// The most rows of one statement.
const ROWS: usize = 64;

pub(super) type Query = sqlx::query::Query<'static, Any, AnyArguments>;

/// A truth value, which SQLite gives as a number.
pub(crate) struct Flag(pub(super) bool);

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

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0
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

pub(super) fn flag(row: &AnyRow, column: &str) -> sqlx::Result<bool> {
    row.try_get(column).map(|Flag(flag)| flag)
}

pub(super) fn unsigned<T>(row: &AnyRow, column: &str) -> sqlx::Result<T>
where
    T: TryFrom<i64, Error: Into<BoxDynError>>,
{
    row.try_get(column).map(|Unsigned(number)| number)
}

/// A statement that is put together from the store's own texts, and never from a user's.
pub(super) fn built(parts: &[&str]) -> Query {
    sqlx::query(AssertSqlSafe(parts.concat()))
}

/// `($1, $2), ($3, $4)` for two `rows` of two `columns`.
pub(super) fn tuples(rows: usize, columns: usize) -> String {
    let tuple = |row| format!("({})", parameters(row * columns + 1, columns));
    (0..rows).map(tuple).collect::<Vec<_>>().join(", ")
}

/// `$2, $3` for a `count` of two from the `first`, 2.
pub(super) fn parameters(first: usize, count: usize) -> String {
    (first..first + count).map(|number| format!("${number}")).collect::<Vec<_>>().join(", ")
}

/// Cuts `rows` up into those of few statements, since each is a trip to the database. Their lengths
/// are powers of two, so that each is prepared once.
pub(super) fn in_statements<T>(mut rows: &[T]) -> Vec<&[T]> {
    std::iter::from_fn(|| rows.split_off(..1 << rows.len().min(ROWS).checked_ilog2()?)).collect()
}
