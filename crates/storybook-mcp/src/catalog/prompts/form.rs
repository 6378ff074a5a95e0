use super::{
    Arguments, Scaffold,
    kit::{BUTTON, INPUT, Kit, Part},
};
use crate::ToolError;

pub(super) const FORM: Scaffold = Scaffold {
    name: "scaffold-form",
    description: "A validated form built from this library's inputs.",
    arguments: &[
        (
            "fields",
            "Comma-separated name:type, such as \"name, email:email, message:textarea\".",
            None,
        ),
        ("formName", "The component's name.", Some("MyForm")),
        ("submitLabel", "The text of the submit button.", Some("Submit")),
    ],
    write,
};

fn part_for(kind: &str) -> Option<Part> {
    Some(match &*kind.to_lowercase() {
        "textarea" => Part(&["Textarea", "TextareaField", "MultilineInput"], "a plain <textarea>"),
        "checkbox" | "boolean" => {
            Part(&["Checkbox", "CheckboxField", "Switch"], "a plain checkbox")
        }
        "switch" | "toggle" => Part(&["Switch", "Toggle", "Checkbox"], "a plain checkbox"),
        "select" => {
            Part(&["Select", "SelectField", "NativeSelect", "Combobox"], "a plain <select>")
        }
        "radio" => Part(&["RadioGroup", "Radio", "RadioButton"], "plain radio buttons"),
        _ => return None,
    })
}

fn write(arguments: &Arguments, kit: &mut Kit<'_>) -> Result<Vec<String>, ToolError> {
    let mut steps = vec![format!(
        "Write a React form, `{}`, with react-hook-form and a Zod schema. Add no other dependency.",
        arguments.text("formName")
    )];
    for (name, kind) in arguments.typed("fields", "text") {
        let control = kit.pick(part_for(kind).unwrap_or(INPUT));
        let label = control
            .prop(&["label", "labelText"])
            .map_or("give it a <label>".to_owned(), |prop| format!("label it through `{prop}`"));
        let mut messages =
            ["errorMessage", "errorText", "invalidText", "validationHint", "error"].into_iter();
        let error = match messages.find(|prop| {
            control.prop(&[prop]).is_some() && !control.type_of(prop).starts_with("boolean")
        }) {
            Some(prop) => format!("pass its error message as `{prop}`"),
            None => "show its error beside it, tied with aria-describedby".to_owned(),
        };
        let wiring = control.prop(&["onValueChange", "onCheckedChange", "onSelectionChange"]);
        let wiring = wiring
            .map(|prop| format!(" Connect it with a Controller, through `{prop}`."))
            .unwrap_or_default();
        steps.push(format!("Field `{name}` ({kind}): {control}; {label}; {error}.{wiring}"));
    }
    let button = kit.pick(BUTTON);
    let loading = button.prop(&["loading", "isLoading", "pending", "isPending", "busy"]);
    let loading = loading.map(|prop| format!(" and set `{prop}`")).unwrap_or_default();
    steps.push(format!(
        "Submit with {button}, reading {:?}. While sending, disable it{loading}.",
        arguments.text("submitLabel")
    ));
    Ok(steps)
}
