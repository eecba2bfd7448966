//! A private random key, kept outside the store.
//!
//! A consent's digest covers values that may be secret. With this key in it, a copy of the store
//! cannot be used to test guesses at them. It also encrypts what a server has us store for it.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{env, fs};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use countersign_io::private;
use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::hmac;
use ring::rand::{SecureRandom, SystemRandom};
use tempfile::NamedTempFile;

use crate::report::{Report, Reports};

const FILE: &str = "mcp.key";
const LENGTH: usize = 32;

/// It is read, or made, when it is first used.
pub(crate) struct PrivateKey {
    /// `None` for the default place.
    file: Option<PathBuf>,
    reports: Arc<Reports>,
    key: OnceLock<hmac::Key>,
}

impl PrivateKey {
    pub(crate) fn new(file: Option<PathBuf>, reports: Arc<Reports>) -> Self {
        Self { file, reports, key: OnceLock::new() }
    }

    /// Where it is kept, which is the place for other private files too.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        let file = std::path::absolute(self.file.clone().or_else(default_file)?).ok()?;
        file.parent().map(Path::to_owned)
    }

    pub(crate) fn digest(&self, text: &str) -> String {
        BASE64_STANDARD.encode(hmac::sign(self.key(), format!("digest {text}").as_bytes()))
    }

    pub(crate) fn encrypt(&self, text: String) -> String {
        let (nonce, mut bytes) = (random::<NONCE_LEN>(), text.into_bytes());
        self.cipher()
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut bytes)
            .expect("a message is far shorter than the cipher's limit of 256 GiB");
        BASE64_STANDARD.encode([&nonce[..], &bytes].concat())
    }

    /// `None` if another key encrypted it.
    pub(crate) fn decrypt(&self, text: &str) -> Option<Vec<u8>> {
        let mut bytes = BASE64_STANDARD.decode(text).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut()?;
        let nonce = Nonce::assume_unique_for_key(*nonce);
        Some(self.cipher().open_in_place(nonce, Aad::empty(), rest).ok()?.to_vec())
    }

    fn cipher(&self) -> LessSafeKey {
        let key = UnboundKey::new(&CHACHA20_POLY1305, hmac::sign(self.key(), b"cipher").as_ref());
        LessSafeKey::new(key.expect("SHA-256 gives the 32 bytes that the cipher takes"))
    }

    /// With no file to keep it in, the key ends with the process, which only means more questions.
    fn key(&self) -> &hmac::Key {
        self.key.get_or_init(|| {
            let bytes = self.load().unwrap_or_else(|why| {
                let problem =
                    format!("approvals and grants of MCP tools end with this process: {why}");
                self.reports.push(Report::general(problem));
                random()
            });
            hmac::Key::new(hmac::HMAC_SHA256, &bytes)
        })
    }

    fn load(&self) -> Result<[u8; LENGTH], String> {
        let file = self.file.clone().or_else(default_file);
        let file = file.ok_or("this account has no data folder; set COUNTERSIGN_HOME to one")?;
        let problem = |what: &str| format!("the key file {} {what}", file.display());
        let bytes = read_or_make(&file).map_err(|error| {
            problem(&format!("cannot be used: {error}; make its folder writable"))
        })?;
        bytes.try_into().map_err(|_| problem("is damaged; delete it"))
    }
}

/// The program's own folder, which its file tools cannot reach.
fn default_file() -> Option<PathBuf> {
    let chosen = env::var_os("COUNTERSIGN_HOME").filter(|home| !home.is_empty());
    let home = chosen.map(PathBuf::from);
    Some(home.or_else(|| Some(dirs::data_local_dir()?.join("countersign")))?.join(FILE))
}

/// The file appears whole or not at all, and of two processes that race, both read the winner's.
fn read_or_make(file: &Path) -> io::Result<Vec<u8>> {
    if !file.try_exists()? {
        let file = std::path::absolute(file)?;
        let folder = file.parent().unwrap_or(&file);
        private::make_folder(folder)?;
        // Only its owner can read a temporary file.
        let mut new = NamedTempFile::new_in(folder)?;
        new.write_all(&random::<LENGTH>())?;
        new.as_file().sync_all()?;
        match new.persist_noclobber(&file) {
            Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => return Err(lost.error),
            _ => {}
        }
    }
    fs::read(file)
}

fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("every supported system has random numbers");
    bytes
}
