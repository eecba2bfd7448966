//! An entry's `oauth`, in the spellings of the common clients.

use countersign_io::{HIDDEN, Secrecy, address};
use jsonc_parser::ast::Value;

use super::Entry;
use crate::config::fields::{Fields, text};
use crate::config::{Fault, OAuthSettings};

impl<'a> Entry<'a> {
    /// `None` if it turns signing in off.
    pub(super) fn oauth(&mut self) -> Result<Option<OAuthSettings>, Fault> {
        let written = match self.fields.find("oauth").or_else(|| self.fields.find("auth")) {
            Some(Value::Object(written)) => written,
            Some(switch) => {
                return match text("oauth", switch)? {
                    "true" | "oauth" => Ok(Some(OAuthSettings::default())),
                    "false" => Ok(None),
                    _ => Err(Fault::at(switch, r#"write "oauth" as {"clientId": "…"}, or false"#)),
                };
            }
            None => return Ok(Some(OAuthSettings::default())),
        };
        let fields = Fields::new(written)?;
        let fault = |problem: &str| Fault::at(written, problem);
        if fields.flag("enabled")? == Some(false) {
            return Ok(None);
        }
        let mut scopes = Vec::new();
        for written in ["scopes", "scope"].into_iter().filter_map(|key| fields.find(key)) {
            for scope in written.as_array().map_or(std::slice::from_ref(written), |it| &it.elements)
            {
                scopes.extend(
                    self.expand("scopes", scope)?.value.split_whitespace().map(str::to_owned),
                );
            }
        }
        let mut field = |keys: &[&'static str]| {
            let found = keys.iter().find_map(|&key| Some((key, fields.find(key)?)));
            found.map(|(key, value)| self.expand(key, value).map(|it| it.value)).transpose()
        };
        // Other clients redirect to this address, so a client that was registered for them works.
        let port =
            field(&["callbackPort"])?.map(|port| format!("http://localhost:{port}/callback"));
        let redirect = field(&["redirectUri", "redirect_uri"])?.or(port).map(|written| {
            let url = address::parse(&written).ok();
            url.filter(|url| url.scheme() == "http" && address::is_loopback(url)).ok_or_else(|| {
                fault("signing in can only redirect to this machine, as in http://localhost:8080/callback")
            })
        });
        let oauth = OAuthSettings {
            client_id: field(&["clientId", "client_id", "CLIENT_ID"])?,
            client_secret: field(&["clientSecret", "client_secret", "CLIENT_SECRET"])?,
            client_metadata_url: field(&["clientMetadataUrl"])?,
            scopes,
            redirect: redirect.transpose()?,
            is_unattended: match field(&["grantType", "grant_type"])?.as_deref() {
                None | Some("authorization_code") => false,
                Some("client_credentials") => true,
                Some(_) => {
                    return Err(fault(
                        r#"the "grantType" is "authorization_code" or "client_credentials""#,
                    ));
                }
            },
        };
        if let Some(pair) = fields.unread().first() {
            return Err(Fault::unsupported(pair, pair.name.as_str(), "signing in"));
        }
        match (&oauth.client_id, &oauth.client_secret) {
            (None, Some(_)) => return Err(fault(r#"a "clientSecret" needs a "clientId""#)),
            (_, None) if oauth.is_unattended => {
                return Err(fault(
                    r#""client_credentials" needs a "clientId" and a "clientSecret""#,
                ));
            }
            (_, Some(secret)) => {
                self.variables.credentials.secrets.add_as(secret, HIDDEN, Secrecy::Credential);
            }
            _ => {}
        }
        Ok(Some(oauth))
    }
}
