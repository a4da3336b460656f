//! What Python needs to know of each job's spec to make a function of it.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction};
use parlour_study::{Command, Numbers, Offer};
use pyo3::prelude::*;
use serde_json::{Value, json};

/// A JSON list of the commands, each with its `name`, its `about` and its `parameters` in order.
#[pyfunction]
pub(crate) fn commands() -> String {
    let offered = Command::all().into_iter().filter(|command| command.offer != Offer::Function);
    offered.map(|command| describe(&command)).collect::<Value>().to_string()
}

fn describe(command: &Command) -> Value {
    let flags = (command.add_flags)(clap::Command::new(command.name));
    let parameter = |(key, empty): (String, Value)| {
        let flag = flags.get_arguments().find(|flag| flag.get_id() == &key);
        json!({
            "key": key,
            "help": flag.and_then(Arg::get_help).map(ToString::to_string).unwrap_or_default(),
            "type": flag.map_or(if empty.is_object() { "Mapping[str, Any]" } else { "int" }, python_type),
            "is_required": flag.is_some_and(Arg::is_required_set),
            "is_list": flag.is_some_and(|flag| matches!(flag.get_action(), ArgAction::Append)),
        })
    };
    json!({
        "name": command.name,
        "about": flags.get_about().map(ToString::to_string).unwrap_or_default(),
        "parameters": (command.keys)().into_iter().map(parameter).collect::<Value>(),
    })
}

fn python_type(flag: &Arg) -> &'static str {
    let value_names = flag.get_value_names().unwrap_or_default();
    if value_names.iter().any(|name| ["A", "B", "AGENT"].contains(&name.as_str())) {
        return "Agent";
    } else if flag.get_id() == "game" && flag.is_positional() {
        return "str | Game";
    }
    let types = [
        (TypeId::of::<bool>(), "bool"),
        (TypeId::of::<u32>(), "int"),
        (TypeId::of::<u64>(), "int"),
        (TypeId::of::<usize>(), "int"),
        (TypeId::of::<f64>(), "float"),
        (TypeId::of::<String>(), "Text"),
        (TypeId::of::<PathBuf>(), "Path"),
        (TypeId::of::<Numbers>(), "Numbers"),
    ];
    let parsed = flag.get_value_parser().type_id();
    types.into_iter().find(|(rust, _)| parsed == *rust).map_or("str", |(_, python)| python)
}
