//! What the verbs of names mean, and which words are opposites or say little.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::words::{Key, Words};

/// Synonyms, one family a line. The constants of `Verbs` follow this order.
const FAMILIES: &[&str] = &[
    "get read fetch retrieve show view describe print return display inspect",
    "list enumerate browse",
    "search find query lookup",
    "create add new insert make",
    "update edit modify change set patch configure",
    "delete remove drop destroy erase purge rm del",
    "write save upsert put",
    "manage control toggle",
    "run execute exec trigger invoke call",
    "start begin launch",
    "stop kill terminate cancel abort",
    "send post",
    "clear reset",
    "open",
    "close",
    "enable",
    "disable",
    "move",
    "copy duplicate clone",
    "rename",
    "upload",
    "download",
    "import",
    "export",
    "push",
    "pull",
];

/// Words that tell twins apart even where their descriptions do not.
const OPPOSITES: &str = "up/down back/forward next/previous on/off in/out left/right first/last \
    min/max public/private accept/reject approve/reject allow/deny grant/revoke pause/resume \
    attach/detach encode/decode encrypt/decrypt login/logout buy/sell undo/redo show/hide \
    start/stop open/close enable/disable upload/download import/export push/pull";

/// Words that a name can gain or lose and still mean the same.
const VAGUE: &str = "all batch bulk multiple many single one info information detail data \
    metadata content id name current available operation action resource entity object v1 v2 v3 async raw \
    detailed full simple advanced basic lite verbose enhanced extended legacy paginated recursive";

/// Any number of families of verbs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Verbs(u32);

impl Verbs {
    pub const GET: Self = Self(1);
    pub const FETCH: Self = Self(0b11);
    pub const READ: Self = Self(0b111);
    pub const CREATE: Self = Self(1 << 3);
    pub const UPDATE: Self = Self(1 << 4);
    pub const DELETE: Self = Self(1 << 5);
    pub const WRITE: Self = Self(1 << 6);
    pub const MANAGE: Self = Self(1 << 7);

    /// Names use the base form alone: in `list_runs`, an ending makes a noun.
    pub fn of(word: &str) -> Option<Self> {
        static BY_WORD: LazyLock<HashMap<&str, Verbs>> = LazyLock::new(|| members().collect());
        BY_WORD.get(word).copied()
    }

    /// Also "creates" and "creating".
    pub fn inflected(word: Key) -> Option<Self> {
        static BY_KEY: LazyLock<HashMap<Key, Verbs>> =
            LazyLock::new(|| members().map(|(word, family)| (Key::of(word), family)).collect());
        BY_KEY.get(&word).copied()
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has_any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there are some, and all of them read.
    pub fn only_read(self) -> bool {
        !self.is_empty() && self.and(Self::READ) == Self::READ
    }
}

impl FromIterator<Self> for Verbs {
    fn from_iter<I: IntoIterator<Item = Self>>(verbs: I) -> Self {
        verbs.into_iter().fold(Self::default(), Self::and)
    }
}

fn members() -> impl Iterator<Item = (&'static str, Verbs)> {
    let lines = FAMILIES.iter().enumerate();
    lines.flat_map(|(at, line)| line.split(' ').map(move |word| (word, Verbs(1 << at))))
}

/// A word that only `a` has, and that is the reverse of one that only `b` has.
pub fn opposed<'a>(a: &'a Words, b: &'a Words) -> Option<&'a String> {
    static PAIRS: LazyLock<HashSet<(&str, &str)>> =
        LazyLock::new(|| OPPOSITES.split(' ').filter_map(|pair| pair.split_once('/')).collect());
    let reverses = |x: &str, y: &str| {
        matches!(x.strip_suffix(y), Some("un" | "de" | "dis")) || PAIRS.contains(&(x, y))
    };
    a.difference(b).find(|x| b.difference(a).any(|y| reverses(x, y) || reverses(y, x)))
}

pub fn is_vague(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| VAGUE.split(' ').collect());
    WORDS.contains(word)
}
