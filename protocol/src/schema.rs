//! The JSON Schema of the messages.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::{Event, Request};

/// A JSON Schema that accepts any command or event. Each alone is under `$defs`, as `Request` and `Event`.
pub fn schema() -> Value {
    #[derive(schemars::JsonSchema)]
    #[schemars(untagged, title = "A Lifeboard message")]
    #[expect(dead_code, reason = "only its schema is used")]
    enum Message {
        Request(Box<Request>),
        Event(Box<Event>),
    }
    let settings = SchemaSettings::default().with_transform(RecursiveTransform(bound_integer));
    let mut schema = settings.into_generator().into_root_schema_for::<Message>().to_value();

    // A server refuses unknown fields. Events may gain some and share definitions, so those stay open.
    let open = schema.clone();
    if let Some(Value::Array(commands)) = schema.pointer_mut("/$defs/Request/oneOf") {
        for command in commands {
            let fields = fields_of(command, &open);
            close(command, &["id", "type", "careful", "once"], &fields, &open);
        }
    }
    schema
}

/// Validators ignore an integer's `format`, so its range is spelt out.
fn bound_integer(schema: &mut Schema) {
    let (minimum, maximum) = match schema.get("format").and_then(Value::as_str) {
        Some("uint32") => (0, u32::MAX.into()),
        Some("int32") => (i32::MIN.into(), i32::MAX.unsigned_abs().into()),
        Some("uint64") => (0, u64::MAX),
        Some("int64") => (i64::MIN, i64::MAX.unsigned_abs()),
        _ => return,
    };
    schema.insert("minimum".into(), minimum.into());
    schema.insert("maximum".into(), maximum.into());
}

/// The fields of the object that `schema` refers to, directly or as an alternative to `null`.
fn fields_of<'a>(schema: &Value, root: &'a Value) -> Vec<(&'a str, &'a Value)> {
    let reference = schema["$ref"].as_str().or(schema["anyOf"][0]["$ref"].as_str());
    let definition = reference.and_then(|path| root.pointer(path.trim_start_matches('#')));
    let fields = definition.and_then(|definition| definition["properties"].as_object());
    fields.into_iter().flatten().map(|(name, field)| (name.as_str(), field)).collect()
}

/// Allows only these fields and the `others`, and does likewise for the objects among them.
fn close(schema: &mut Value, others: &[&str], fields: &[(&str, &Value)], root: &Value) {
    let names: Vec<&str> = others.iter().copied().chain(fields.iter().map(|(name, _)| *name)).collect();
    schema["propertyNames"] = json!({"enum": names});
    for (name, field) in fields {
        let inner = fields_of(field, root);
        if !inner.is_empty() {
            close(&mut schema["properties"][name], &[], &inner, root);
        }
    }
}
