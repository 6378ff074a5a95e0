use itertools::Itertools;

use super::{
    Arguments, Scaffold,
    kit::{self, BUTTON, INPUT, Kit},
};
use crate::ToolError;

pub(super) const TABLE: Scaffold = Scaffold {
    name: "scaffold-data-table",
    description: "A data table on this library's table, with sorting, filtering or pagination.",
    arguments: &[
        ("columns", "Comma-separated name:type, such as \"name, total:number\".", None),
        ("rowType", "The name of the row's interface.", Some("Row")),
        ("features", "Any of sorting, filtering, pagination.", Some("")),
    ],
    write,
};

fn write(arguments: &Arguments, kit: &mut Kit<'_>) -> Result<Vec<String>, ToolError> {
    let row = arguments.text("rowType");
    let fields = arguments
        .typed("columns", "string")
        .map(|(name, kind)| format!("{name}: {kind}"))
        .join("; ");
    let table = kit.pick(kit::TABLE);
    let rendering = match (
        table.prop(&["columns"]),
        table.prop(&["data", "rows", "items", "dataSource"]),
    ) {
        (Some(columns), Some(rows)) => format!(
            "Render it with {table}: give `{columns}` the columns, typed `{}`, and `{rows}` the originals of the row model's rows.",
            table.type_of(columns)
        ),
        _ => format!("Render its header groups and rows with {table}."),
    };
    let mut steps = vec![
        format!("Write a React data table that takes a `data: {row}[]` prop."),
        format!("Declare `interface {row} {{ {fields} }}`, with a column for each field."),
        "Keep its state in TanStack Table v8 (`useReactTable`, `getCoreRowModel`).".to_owned(),
        rendering,
    ];
    for feature in arguments.list("features").map(str::to_lowercase).unique() {
        steps.push(match &*feature {
            "sorting" => "Sorting: add `getSortedRowModel`; each header is a button that sorts, and `aria-sort` says how.".to_owned(),
            "filtering" => format!("Filtering: add `getFilteredRowModel`, and a labelled search field for the global filter: {}.", kit.pick(INPUT)),
            "pagination" => format!("Pagination: add `getPaginationRowModel`, and Previous and Next, each disabled at its end: {}.", kit.pick(BUTTON)),
            _ => return Err(ToolError::new(format!("{feature:?} is no feature. Use sorting, filtering or pagination."))),
        });
    }
    Ok(steps)
}
