use itertools::Itertools;

use super::{
    Arguments, Scaffold,
    kit::{Kit, Part, TABLE},
};
use crate::ToolError;

const MAX_COLUMNS: usize = 4;

pub(super) const DASHBOARD: Scaffold = Scaffold {
    name: "scaffold-dashboard",
    description: "A dashboard page with a sidebar, figures, a chart and a table.",
    arguments: &[
        ("title", "The page's title.", Some("Dashboard")),
        (
            "stats",
            "Comma-separated labels of the figures.",
            Some("Total Revenue, Active Users, New Signups"),
        ),
        ("chartType", "donut, area or none.", Some("area")),
    ],
    write,
};

fn write(arguments: &Arguments, kit: &mut Kit<'_>) -> Result<Vec<String>, ToolError> {
    let chart = match &*arguments.text("chartType").to_lowercase() {
        "area" => Some(Part(&["AreaChart", "LineChart", "Chart"], "an inline SVG area chart")),
        "donut" => Some(Part(
            &["DonutChart", "DoughnutChart", "PieChart", "Chart"],
            "an inline SVG donut chart",
        )),
        "none" => None,
        other => {
            return Err(ToolError::new(format!(
                "{other:?} is no chartType. Use donut, area or none."
            )));
        }
    };
    let title = arguments.text("title");
    let stats = arguments.list("stats").map(|label| format!("{label:?}")).collect_vec();
    let export: String =
        title.chars().filter(|c| c.is_alphanumeric()).skip_while(|c| c.is_numeric()).collect();
    let mut steps = vec![
        format!(
            "Write a React dashboard page with placeholder data. Also export it by name, as `{export}Page`."
        ),
        format!(
            "Navigation on the left: {}.",
            kit.pick(Part(
                &["Sidebar", "SideNav", "SideNavigation", "Navigation"],
                "a plain <nav>"
            ))
        ),
        format!(
            "The title {title:?}: {}.",
            kit.pick(Part(&["PageHeader", "Heading", "Title"], "a plain <h1>"))
        ),
        format!(
            "A row of {} columns: {}.",
            stats.len().min(MAX_COLUMNS),
            kit.pick(Part(&["Grid", "SimpleGrid", "Stack", "Flex"], "a CSS grid"))
        ),
        format!(
            "In it, a figure each for {}: {}.",
            stats.join(", "),
            kit.pick(Part(
                &["StatCard", "Stat", "Stats", "Statistic", "Metric", "MetricCard", "Card"],
                "a plain <dl>"
            ))
        ),
    ];
    let card = kit.pick(Part(&["Card", "Panel", "Paper", "Tile"], "a plain <section>"));
    steps.extend(chart.map(|chart| format!("A chart, {}, inside {card}.", kit.pick(chart))));
    steps.push(format!(
        "Recent activity, in {}, inside {card}. Show each status with {}.",
        kit.pick(TABLE),
        kit.pick(Part(&["Badge", "StatusBadge", "Tag", "Chip"], "plain text"))
    ));
    Ok(steps)
}
