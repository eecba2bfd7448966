//! Writes all the mutants of a file into it, each behind a switch.

use std::ops::Range;

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Lit, Pat, ReturnType, Signature, Stmt, UnOp};

/// Methods whose closure gives a `bool`.
const PREDICATES: &str =
    "all any filter find is_none_or is_ok_and is_some_and position retain rfind take_if take_while";

/// Adds a name to `names` for each mutant. Its place there is its number.
pub fn weave(file: &str, source: &str, names: &mut Vec<String>) -> syn::Result<String> {
    let mut weaver = Weaver {
        file,
        source,
        names,
        function: String::new(),
        edits: Vec::new(),
        forced: None,
        unset: Vec::new(),
    };
    weaver.visit_file(&syn::parse_file(source)?);
    // The sort is stable, so wrappers that meet at one place nest as they were made.
    weaver.edits.sort_by_key(|(range, _)| range.start);
    let (mut woven, mut done) = (String::new(), 0);
    for (range, text) in weaver.edits {
        woven.extend([&source[done..range.start], &text]);
        done = range.end;
    }
    Ok(woven + &source[done..])
}

struct Weaver<'a> {
    file: &'a str,
    source: &'a str,
    names: &'a mut Vec<String>,
    function: String,
    edits: Vec<(Range<usize>, String)>,
    /// The condition that was forced last, which must not be forced twice.
    forced: Option<Range<usize>>,
    /// Variables that may have no value, so that the code would not compile without an assignment.
    unset: Vec<String>,
}

impl Weaver<'_> {
    fn mutant(&mut self, span: Span, change: &str) -> usize {
        let code = Vec::from_iter(self.source[span.byte_range()].split_whitespace()).join(" ");
        let code = &code[..code.floor_char_boundary(70)];
        let name = format!("{} {}: {change}: {code}", self.file, self.function);
        let twins = self.names.iter().filter(|other| other.starts_with(&name)).count();
        self.names.push(if twins == 0 { name } else { format!("{name} (#{})", twins + 1) });
        self.names.len() - 1
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.edits.push((at..at, text.into()));
    }

    fn wrap(&mut self, span: Span, before: String, inside: impl FnOnce(&mut Self), after: &str) {
        self.insert(span.byte_range().start, before);
        inside(self);
        self.insert(span.byte_range().end, after);
    }

    /// Forces a condition to each of the `values`, and drops each of its operands.
    fn condition(&mut self, expr: &Expr, values: &[bool]) {
        let span = expr.span();
        match (expr, values) {
            (Expr::Paren(inner), _) => self.condition(&inner.expr, values),
            (Expr::Let(binding), _) => {
                let n = self.mutant(span, "force false");
                self.insert(span.byte_range().start, format!("!crate::switch::on({n}) && "));
                self.visit_expr(&binding.expr);
            }
            // One operand stands for the whole, where forcing it settles the whole.
            (Expr::Binary(both), _) if matches!(both.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.condition(&both.left, &[true, false]);
                self.condition(&both.right, &[matches!(both.op, BinOp::And(_))]);
            }
            (Expr::Lit(_), _) | (_, []) => {
                self.forced = Some(span.byte_range());
                self.visit_expr(expr);
            }
            (_, [to, others @ ..]) => {
                let n = self.mutant(span, &format!("force {to}"));
                let before = format!("crate::switch::force({n}, {to}, ");
                self.wrap(span, before, |this| this.condition(expr, others), ")");
            }
        }
    }

    /// For an expression whose value is not used.
    fn effect(&mut self, expr: &Expr) {
        match expr {
            Expr::Block(inner) => self.block(&inner.block, true),
            Expr::If(choice) => self.choice(choice, Self::effect, true),
            Expr::Match(choice) => self.arms(choice, Self::effect),
            Expr::Return(syn::ExprReturn { expr: Some(call), .. }) if self.gives_nothing() => {
                self.effect(call);
            }
            Expr::Assign(change) if self.unset.contains(&self.variable(change.left.span())) => {
                self.visit_expr(&change.right);
            }
            Expr::Call(_)
            | Expr::MethodCall(_)
            | Expr::Try(_)
            | Expr::Assign(_)
            | Expr::Binary(_) => {
                let n = self.mutant(expr.span(), "delete");
                let before = format!("if !crate::switch::on({n}) {{ ");
                self.wrap(expr.span(), before, |this| this.visit_expr(expr), "; }");
            }
            _ => self.visit_expr(expr),
        }
    }

    fn mark_unset(&mut self, place: Span) {
        self.unset.push(self.variable(place));
    }

    /// The first name in the code.
    fn variable(&self, code: Span) -> String {
        let code = self.source[code.byte_range()].trim_start_matches('(');
        code.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect()
    }

    fn gives_nothing(&self) -> bool {
        self.function.ends_with("()")
    }

    fn block(&mut self, block: &Block, is_unit: bool) {
        for (at, statement) in block.stmts.iter().enumerate() {
            match statement {
                Stmt::Expr(expr, semicolon)
                    if is_unit || semicolon.is_some() || at + 1 < block.stmts.len() =>
                {
                    self.effect(expr);
                }
                Stmt::Local(local) if local.init.is_none() => self.mark_unset(local.pat.span()),
                _ => self.visit_stmt(statement),
            }
        }
    }

    fn choice(&mut self, choice: &syn::ExprIf, otherwise: fn(&mut Self, &Expr), is_unit: bool) {
        self.condition(&choice.cond, &[true, false]);
        self.block(&choice.then_branch, is_unit);
        choice.else_branch.iter().for_each(|(_, branch)| otherwise(self, branch));
    }

    fn arms(&mut self, choice: &syn::ExprMatch, body: fn(&mut Self, &Expr)) {
        let (last, others) = choice.arms.split_last().expect("a match has an arm");
        match others.first().map(|arm| &self.source[arm.pat.span().byte_range()]) {
            Some("true" | "false") => self.condition(&choice.expr, &[true, false]),
            _ => self.visit_expr(&choice.expr),
        }
        for arm in others {
            if let Some((_, guard)) = &arm.guard {
                self.condition(guard, &[true, false]);
            } else if matches!(last.pat, Pat::Wild(_)) {
                let n = self.mutant(arm.pat.span(), "delete the arm");
                self.insert(
                    arm.pat.span().byte_range().end,
                    format!(" if !crate::switch::on({n})"),
                );
            }
            body(self, &arm.body);
        }
        body(self, &last.body);
    }

    fn function(&mut self, signature: &Signature, body: &Block) {
        let returned = match &signature.output {
            ReturnType::Default => "",
            ReturnType::Type(_, returned) => &self.source[returned.span().byte_range()],
        };
        let name = format!("{}{}", signature.ident, if returned.is_empty() { "()" } else { "" });
        let outer = std::mem::replace(&mut self.function, name);
        for value in stand_ins(returned) {
            let n = self.mutant(signature.ident.span(), &format!("return {value}"));
            let start = body.span().byte_range().start + 1;
            self.insert(start, format!("if crate::switch::on({n}) {{ return {value}; }}"));
        }
        self.block(body, returned.is_empty());
        self.function = outer;
        self.unset.clear();
    }

    fn is_condition(&self, expr: &Expr) -> bool {
        use BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
        match expr {
            Expr::Binary(both) => {
                matches!(both.op, And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
            }
            Expr::Unary(one) => matches!(one.op, UnOp::Not(_)),
            Expr::Macro(call) => call.mac.path.is_ident("matches"),
            _ => false,
        }
    }

    fn operator(&mut self, both: &syn::ExprBinary) {
        let (span, sign) = (both.span(), both.op.span().byte_range());
        let (before, between, after) = match &self.source[sign.clone()] {
            written @ ("<" | "<=" | ">" | ">=") => {
                let n = self.mutant(span, "move the bound");
                (format!("crate::switch::compare({n}, |a, b| a {written} b, &("), "), &(", "))")
            }
            // A borrowed operand is text.
            written @ ("+" | "-") if !matches!(*both.right, Expr::Reference(_)) => {
                let other = if written == "+" { "-" } else { "+" };
                let n = self.mutant(span, &format!("use {other}"));
                let [left, right] =
                    [&both.left, &both.right].map(|side| &self.source[side.span().byte_range()]);
                let mutated = format!("if crate::switch::on({n}) {{ {left} {other} {right} }}");
                (format!("({mutated} else {{ "), written, " })")
            }
            _ => return visit::visit_expr_binary(self, both),
        };
        let operands = |this: &mut Self| {
            this.visit_expr(&both.left);
            this.edits.push((sign, between.to_owned()));
            this.visit_expr(&both.right);
        };
        self.wrap(span, before, operands, after);
    }
}

impl Visit<'_> for Weaver<'_> {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Fn(function) => self.function(&function.sig, &function.block),
            syn::Item::Impl(block) => visit::visit_item_impl(self, block),
            // Constants cannot hold a switch, and the only modules within a file are tests.
            _ => {}
        }
    }

    fn visit_impl_item_fn(&mut self, function: &syn::ImplItemFn) {
        self.function(&function.sig, &function.block);
    }

    fn visit_pat(&mut self, _: &Pat) {}

    fn visit_block(&mut self, block: &Block) {
        self.block(block, false);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        if self.is_condition(expr) && self.forced != Some(expr.span().byte_range()) {
            return self.condition(expr, &[true, false]);
        }
        match expr {
            Expr::If(choice) => self.choice(choice, |this, it| this.visit_expr(it), false),
            Expr::Match(choice) => self.arms(choice, |this, it| this.visit_expr(it)),
            Expr::Binary(both) => self.operator(both),
            Expr::While(repeat) => {
                self.condition(&repeat.cond, &[false]);
                self.block(&repeat.body, true);
            }
            Expr::ForLoop(repeat) => {
                if matches!(*repeat.expr, Expr::Path(_) | Expr::Field(_)) {
                    self.mark_unset(repeat.expr.span());
                }
                self.visit_expr(&repeat.expr);
                self.block(&repeat.body, true);
            }
            Expr::Lit(syn::ExprLit { lit: Lit::Bool(truth), .. }) => {
                let (span, to) = (expr.span(), !truth.value);
                let n = self.mutant(span, &format!("force {to}"));
                self.wrap(span, format!("crate::switch::force({n}, {to}, "), |_| {}, ")");
            }
            Expr::MethodCall(call) => {
                match call.method == "then" || call.method == "then_some" {
                    true => self.condition(&call.receiver, &[true, false]),
                    false => self.visit_expr(&call.receiver),
                }
                for argument in &call.args {
                    match argument {
                        Expr::Closure(test)
                            if PREDICATES.split(' ').any(|it| call.method == it) =>
                        {
                            self.condition(&test.body, &[true, false]);
                        }
                        _ => self.visit_expr(argument),
                    }
                }
            }
            _ => visit::visit_expr(self, expr),
        }
    }
}

/// What a function of this return type can give without doing its work.
fn stand_ins(returned: &str) -> Vec<String> {
    let values: &[&str] = match returned.split_once('<').unwrap_or((returned, "")) {
        ("Result", inner) => {
            let value = inner.split([',', '>']).next().unwrap_or_default();
            return stand_ins(value).iter().map(|value| format!("Ok({value})")).collect();
        }
        ("" | "()", _) => &["()"],
        ("fmt::Result", _) => &["Ok(())"],
        ("bool", _) => &["true", "false"],
        ("usize" | "u64", _) => &["0", "1"],
        ("&str", _) => &["\"\""],
        ("Option" | "Vec" | "HashMap" | "String" | "Value" | "Duration", _) => {
            &["Default::default()"]
        }
        _ => &[],
    };
    values.iter().map(|&value| value.to_owned()).collect()
}
