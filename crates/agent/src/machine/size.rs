//! How much work a message may take.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Size {
    Direct,
    Quick,
    #[default]
    Standard,
    Deep,
}

impl Size {
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Quick => "quick",
            Self::Standard => "standard",
            Self::Deep => "deep",
        }
    }

    pub(super) fn step_limit(self) -> u32 {
        match self {
            Self::Direct => 0,
            Self::Quick => 12,
            Self::Standard => 20,
            Self::Deep => 100,
        }
    }

    pub(super) fn polish_passes(self) -> u32 {
        match self {
            Self::Direct => 0,
            Self::Quick => 1,
            Self::Standard => 2,
            Self::Deep => 15,
        }
    }

    pub(super) fn larger(self) -> Option<Self> {
        match self {
            Self::Quick => Some(Self::Standard),
            Self::Standard => Some(Self::Deep),
            Self::Direct | Self::Deep => None,
        }
    }
}
