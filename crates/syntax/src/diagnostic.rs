//! Errors in a source file, as plain data.

use rowan::TextRange;

/// Each stage reports no more than this about one item.
pub const MAX_DIAGNOSTICS_PER_ITEM: usize = 100;

macro_rules! codes {
    ($($name:ident = $code:literal $summary:literal,)*) => {
        /// A kind of error. Its code never changes.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $(#[doc = $summary] $name,)* }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self { $(Code::$name => $code,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Code::$name => $summary,)* }
            }
        }
    };
}

codes! {
    Syntax = "E0001" "The text does not fit the grammar",
    ForeignSyntax = "E0002" "A spelling from C, CUDA, WGSL or Rust that gk lacks",
    BadLiteral = "E0003" "A malformed number, or one that its type cannot hold",
    UnknownName = "E0101" "A name, type, field or label that is not defined",
    DuplicateName = "E0102" "Two items or two parameters with one name",
    Misplaced = "E0103" "Something that is not allowed where it stands",
    Recursion = "E0104" "A function or constant that depends on itself",
    BadAttribute = "E0105" "An unknown attribute, or a group size that is not valid",
    TypeMismatch = "E0201" "One type where another is needed",
    BadOperand = "E0202" "An operator, cast or built-in on a type that lacks it",
    BadArguments = "E0203" "The wrong number of arguments, or the wrong strategy or ordering",
    NotWritable = "E0204" "A write to something that is not mutable",
    NotConstant = "E0205" "A value that cannot be computed at compile time",
    BadRange = "E0206" "A step that is not positive, or an empty range pattern",
    NotExhaustive = "E0207" "A `match` that leaves out a value",
    Uninitialized = "E0208" "A variable that is read before it has a value",
    NotUniform = "E0301" "A value that must be uniform and may not be",
    DivergentBarrier = "E0302" "A barrier that some threads of the group may not reach",
    FileTooLarge = "E0401" "The file is past the size limit",
    TooDeep = "E0402" "Code is nested past the limit",
    TooMuchCode = "E0403" "Code is past the size limit once calls are inlined",
    BadArrayLength = "E0404" "An array that is empty, or past the size limit",
    TargetLimit = "E0405" "A kernel that needs more than the target has",
    OutOfBounds = "E0501" "In a run, an index past the end of its buffer or array",
    ReadBeforeWrite = "E0502" "In a run, shared memory that is read before it is written",
    Race = "E0503" "In a run, two threads' accesses to shared memory, one a write, with no barrier between",
    BrokenPromise = "E0504" "In a run, a value that differs between threads though it was promised to be uniform",
    Unspecified = "E0505" "In a run, a division by zero or a read of an inactive lane; a warning",
    Runaway = "E0506" "A run that is past the step limit",
    BadLaunch = "E0507" "A launch that does not suit its kernel",
    MachineFault = "E0508" "Machine code that breaks a rule of the hardware",
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.as_str())
    }
}

/// An error. Stages that hold no text offsets put their own kind of place in `At`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic<At = TextRange> {
    pub code: Code,
    pub at: At,
    pub message: String,
    /// Other places that explain it. A chain of causes goes from the use back to the source.
    pub labels: Vec<Label<At>>,
    pub help: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label<At = TextRange> {
    pub at: At,
    pub message: String,
}

impl<At> Diagnostic<At> {
    pub fn new(code: Code, at: At, message: impl Into<String>) -> Self {
        Diagnostic { code, at, message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn with_label(mut self, at: At, message: impl Into<String>) -> Self {
        self.labels.push(Label { at, message: message.into() });
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the candidate that `name` is most likely a misspelling of, if any.
    pub fn with_suggestion<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(name, candidates) {
            Some(candidate) => self.with_help(format!("did you mean `{candidate}`?")),
            None => self,
        }
    }

    /// The same error, in another kind of place.
    pub fn locate<To>(&self, mut place: impl FnMut(&At) -> To) -> Diagnostic<To> {
        let at = place(&self.at);
        let labels = self.labels.iter().map(|label| Label { at: place(&label.at), message: label.message.clone() });
        let (message, help) = (self.message.clone(), self.help.clone());
        Diagnostic { code: self.code, at, message, labels: labels.collect(), help }
    }
}

/// The candidate nearest to `name`, if one is near enough to be what was meant.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // These bound the work, which is the product of the two lengths for each candidate.
    const LONGEST_NAME: usize = 64;
    const MOST_CANDIDATES: usize = 1000;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let allowed = (name.chars().count() + 1) / 3;
    let distance = |other: &str| if name.eq_ignore_ascii_case(other) { 0 } else { strsim::osa_distance(name, other) };
    let near = candidates.into_iter().take(MOST_CANDIDATES).filter(|other| other.len().abs_diff(name.len()) <= allowed);
    let best = near.filter(|&other| other != name).map(|other| (distance(other), other)).min()?;
    (best.0 <= allowed).then_some(best.1)
}
