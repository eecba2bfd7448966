//! The words by which a claim is known, in lower case and with spaces between them.

/// Each verb of change, followed by its past forms.
pub(super) const ACTIONS: &str = "add added, append appended, apply applied, archive archived, \
    book booked, cancel cancelled canceled, change changed, clear cleared, combine combined, \
    commit committed, complete completed done, copy copied, correct corrected, create created, \
    cross crossed, delete deleted gone, edit edited, email emailed, empty emptied, erase erased, \
    fix fixed, forget forgot forgotten, note noted, remember remembered, \
    insert inserted, install installed, make made, mark marked, merge merged, \
    modify modified, move moved, organize organized organised, overwrite overwrote overwritten, \
    pay paid, place placed, post posted, push pushed, put put, record recorded, remove removed, \
    rename renamed, replace replaced, rewrite rewrote rewritten, save saved, schedule scheduled, \
    send sent, set set, sort sorted, store stored, swap swapped, transfer transferred, \
    update updated, upload uploaded, write wrote written";

/// A request that begins with one of these asks for more than words, unlike "write" or "add".
pub(super) const COMMANDS: &str =
    "book cancel delete email forget note pay remember rename save schedule send";

pub(super) const SPEAKER: &str = "i i've we we've";
pub(super) const BEING: &str = "is are was were been got it's that's they're";
/// What may stand between a subject and its verb.
pub(super) const ADVERBS: &str = "have has had just now also already successfully all both then";
/// With "now", these tell of a new state.
pub(super) const STATES: &str = "contains has includes reads says named called empty in on";
pub(super) const NEGATIONS: &str = "no not nothing never cannot unable failed denied declined";
/// What follows these in a clause is not said to have happened.
pub(super) const DOUBTS: &str = "if once unless until when whether before would could should can";
/// A request that begins with one of these asks for no change.
pub(super) const QUESTIONS: &str =
    "how what what's why when where who which is are was were does did has explain";
pub(super) const FILES: &str = "file files folder folders directory list";

/// Common words that the languages which share English's letters lack.
pub(super) const ENGLISH: &str = "the and of to it this that with you your for from are be have \
    i've i'm it's there here not what which how my please read show list find tell file files \
    go hello thanks yes";

/// Parts of words that tell of a change in other languages.
pub(super) const OTHER_CLAIMS: &str = "ajouté supprimé renommé déplacé enregistré modifié \
    hinzugefügt gelöscht umbenannt verschoben gespeichert geändert añadid agregad eliminad borrad \
    renombrad guardad adicionad excluíd renomead aggiunt eliminat rinominat toegevoegd verwijderd \
    добавлен добавил удалён удален удалил переименова 已添加 已删除 已保存 已重命名 已移动 已更新 \
    追加しました 削除しました 保存しました 変更しました 추가했 삭제했";

pub(super) fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
