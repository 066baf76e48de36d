//! What each heading of a table can stand for, given a sketch.

use sparrer_lang::{Brain, Field, Source, Type};

/// A table names at most this many items of one list.
const MOST_ITEMS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Tick,
    Seat,
    Goal,
    Item,
    Sensor {
        slot: usize,
    },
    /// Items count from 0, and fields from the item's id.
    Field {
        list: usize,
        item: usize,
        offset: usize,
    },
    /// Whether it was issued.
    Action(usize),
    Argument {
        action: usize,
        index: usize,
    },
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub meaning: Meaning,
    pub ty: Type,
    pub range: Option<[f64; 2]>,
}

impl Column {
    pub fn is_numeric(&self) -> bool {
        !matches!(self.meaning, Meaning::Seat | Meaning::Goal)
    }
}

/// The names under which the sketch's goals know each list's items.
fn item_names(sketch: &Brain, list: usize) -> Vec<&str> {
    let goals =
        sketch.goals.iter().filter(|goal| goal.list.is_some_and(|of| of.source == Source::Sensed(list)));
    goals.flat_map(|goal| &goal.item).map(|item| item.name.as_str()).collect()
}

pub fn known(sketch: &Brain) -> Vec<Column> {
    let plain = |name: &str, meaning, ty| Column { name: name.into(), meaning, ty, range: None };
    let of_field =
        |name: String, meaning, field: &Field| Column { name, meaning, ty: field.ty, range: field.range };
    let role = &sketch.role;
    let own =
        [("tick", Meaning::Tick), ("seat", Meaning::Seat), ("goal", Meaning::Goal), ("item", Meaning::Item)];
    let mut columns: Vec<Column> = own.map(|(name, meaning)| plain(name, meaning, Type::NUMBER)).into();
    columns.extend(
        role.columns()
            .into_iter()
            .map(|(field, slot)| of_field(field.name.clone(), Meaning::Sensor { slot }, &field)),
    );
    for (action, row) in role.actions.iter().enumerate() {
        columns.push(plain(&row.name, Meaning::Action(action), Type::Bool));
        let arguments = row.arguments.iter().enumerate();
        columns.extend(arguments.map(|(index, argument)| {
            plain(
                &format!("{}.{}", row.name, argument.name),
                Meaning::Argument { action, index },
                argument.ty,
            )
        }));
    }
    for (list, (name, kind)) in role.lists.iter().enumerate() {
        let firsts =
            item_names(sketch, list).into_iter().chain([name.as_str()]).map(|prefix| (prefix.to_string(), 0));
        for (prefix, item) in firsts.chain((0..MOST_ITEMS).map(|item| (format!("{name}.{}", item + 1), item)))
        {
            let fields = role.kinds[usize::from(*kind)].fields.iter().zip(1..);
            columns.extend(fields.map(|(field, offset)| {
                of_field(format!("{prefix}.{}", field.name), Meaning::Field { list, item, offset }, field)
            }));
        }
    }
    columns
}
