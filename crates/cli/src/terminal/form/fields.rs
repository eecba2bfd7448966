//! The way through a form: each field in turn, and then a review.

use countersign::Decision;
use jsonschema::Validator;
use serde_json::{Map, Value, json};

use super::field::{Field, complaint};
use super::{Page, Sheet, Step};

pub(super) struct Fields {
    fields: Vec<Field>,
    validator: Validator,
    place: Place,
    can_decline: bool,
    width: usize,
}

#[derive(Clone, Copy)]
enum Place {
    Filling(usize),
    /// Picked at the review, which comes next.
    Changing(usize),
    Review,
}

impl Fields {
    /// `None` if the schema is not valid.
    pub(super) fn new(schema: &Value, can_decline: bool, width: usize) -> Option<Self> {
        let options = jsonschema::options().offline().should_validate_formats(true);
        let (fields, validator) = (Field::all_of(schema), options.build(schema).ok()?);
        let place = if fields.is_empty() { Place::Review } else { Place::Filling(0) };
        Some(Self { fields, validator, place, can_decline, width })
    }

    pub(super) fn is_flat(&self) -> bool {
        !self.fields.is_empty() && self.fields.iter().all(Field::is_flat)
    }

    pub(super) fn first_page(&self, mut sheet: Sheet) -> Page {
        if !self.fields.is_empty() {
            let leave = if self.can_decline { "/decline or /dismiss" } else { "/dismiss" };
            sheet.note("Answers are stored, so enter no password. You review them at the end.");
            sheet.note(&format!("At any field, type /back, /skip, /review, {leave}."));
        }
        self.page(sheet)
    }

    pub(super) fn take(&mut self, line: &str) -> Step {
        let moved = match self.place {
            Place::Filling(at) if at + 1 < self.fields.len() => {
                self.fill(at, line, Place::Filling(at + 1))
            }
            Place::Filling(at) | Place::Changing(at) => self.fill(at, line, Place::Review),
            Place::Review => match line.to_lowercase().as_str() {
                "y" | "yes" | "send" => match self.fault_of_whole() {
                    None => return Step::Done(Decision::answer(self.answer())),
                    Some(fault) => Err(format!("This cannot be sent yet: {fault}.")),
                },
                "n" | "no" | "decline" if self.can_decline => {
                    return Step::Done(Decision::deny(""));
                }
                "d" | "dismiss" => return Step::Done(Decision::cancel()),
                other => self.pick(other),
            },
        };
        let mut sheet = Sheet::new(self.width);
        Step::Show(match moved {
            Ok(place) => {
                self.place = place;
                self.page(sheet)
            }
            Err(problem) => {
                sheet.warning(&problem);
                sheet.finish(&self.prompt())
            }
        })
    }

    fn fill(&mut self, at: usize, line: &str, next: Place) -> Result<Place, String> {
        let field = &self.fields[at];
        let value = match line {
            "/back" => return Ok(Place::Filling(at.saturating_sub(1))),
            "/review" => return Ok(Place::Review),
            "/skip" => None,
            "" => field.value.clone(),
            typed => Some(field.read(typed)?),
        };
        match &value {
            None if field.is_required => return Err("This field needs an answer.".into()),
            None => {}
            Some(value) => self.check(&field.name, value)?,
        }
        self.fields[at].value = value;
        Ok(next)
    }

    fn pick(&self, line: &str) -> Result<Place, String> {
        let count = self.fields.len();
        match (line, line.parse::<usize>()) {
            ("/back", _) if count > 0 => Ok(Place::Filling(count - 1)),
            (_, Ok(number)) if (1..=count).contains(&number) => Ok(Place::Changing(number - 1)),
            _ => Err("Type one of the choices, then Enter.".into()),
        }
    }

    /// The whole schema judges, since a field's own may refer to other parts of it.
    fn check(&self, name: &str, value: &Value) -> Result<(), String> {
        let alone = json!({ name: value });
        let mut faults = self.validator.iter_errors(&alone);
        let fault = faults.find(|fault| !fault.instance_path().as_str().is_empty());
        fault.map_or(Ok(()), |fault| Err(complaint(&fault)))
    }

    fn fault_of_whole(&self) -> Option<String> {
        let answer = self.answer();
        let fault = self.validator.validate(&answer).err()?;
        Some(match fault.instance_path().as_str() {
            "" => fault.to_string(),
            path => format!("at {path}, {fault}"),
        })
    }

    fn answer(&self) -> Value {
        let given = |field: &Field| Some((field.name.clone(), field.value.clone()?));
        Map::from_iter(self.fields.iter().filter_map(given)).into()
    }

    fn page(&self, mut sheet: Sheet) -> Page {
        match self.place {
            Place::Filling(at) | Place::Changing(at) => {
                self.fields[at].draw(&format!("{}/{}", at + 1, self.fields.len()), &mut sheet);
            }
            Place::Review if self.fields.is_empty() => {}
            Place::Review => {
                sheet.heading("Send these answers?");
                for (number, field) in (1..).zip(&self.fields) {
                    sheet.item(&format!("{number}. {}", field.summary()));
                }
            }
        }
        sheet.finish(&self.prompt())
    }

    fn prompt(&self) -> String {
        if let Place::Filling(at) | Place::Changing(at) = self.place {
            return self.fields[at].prompt().to_owned();
        }
        let accept = match self.fields.len() {
            0 => "[y] accept".to_owned(),
            1 => "[y] send  [1] change".to_owned(),
            count => format!("[y] send  [1-{count}] change"),
        };
        let decline = if self.can_decline { "  [n] decline" } else { "" };
        format!("{accept}{decline}  [d] dismiss: ")
    }
}
