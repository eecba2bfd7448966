//! A request to visit a page.

use countersign::Decision;
use url::Url;

use super::{Page, Sheet, Step};

pub(super) struct Visit {
    written: String,
    /// Only a web page is ever opened: another scheme could start any program.
    page: Option<Url>,
    width: usize,
}

impl Visit {
    pub(super) fn new(url: &str, width: usize) -> Self {
        let page = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Self { written: url.to_owned(), page, width }
    }

    pub(super) fn first_page(&self, mut sheet: Sheet) -> Page {
        sheet.url(&self.written);
        let Some(page) = &self.page else {
            sheet.warning("This is not a web address, so it will not be opened.");
            return sheet.finish(self.prompt());
        };
        let host = page.host_str().unwrap_or_default();
        sheet.heading(&format!("The page is on {host}"));
        if host.split('.').any(|label| label.starts_with("xn--")) {
            sheet.warning("Its name has letters outside ASCII, which can imitate another site's.");
        }
        if !page.username().is_empty() || page.password().is_some() {
            sheet.warning("What stands before the @ is not the site.");
        }
        if page.scheme() == "http" {
            sheet.warning("The connection to it is not encrypted.");
        }
        sheet.finish(self.prompt())
    }

    pub(super) fn take(&self, line: &str) -> Step {
        let mut sheet = Sheet::new(self.width);
        match (line.to_lowercase().as_str(), &self.page) {
            ("y" | "yes" | "done", _) => Step::Done(Decision::approve()),
            ("n" | "no" | "decline", _) => Step::Done(Decision::deny("")),
            ("d" | "dismiss", _) => Step::Done(Decision::cancel()),
            ("o" | "open", Some(page)) => {
                sheet.note("Type y when you have finished there.");
                Step::Open(page.to_string(), sheet.finish(self.prompt()))
            }
            _ => {
                sheet.note("Type one of the letters, then Enter.");
                Step::Show(sheet.finish(self.prompt()))
            }
        }
    }

    fn prompt(&self) -> &'static str {
        match self.page {
            Some(_) => "[o] open it  [y] done  [n] decline  [d] dismiss: ",
            None => "[y] done  [n] decline  [d] dismiss: ",
        }
    }
}
