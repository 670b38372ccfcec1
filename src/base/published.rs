//! Published counts. They only ever verify a computed one.

/// From n = 1: OEIS A000170 to 27; Q(28) from both SergeyChere/colorsplit-nqueens and peterallenwebb/pnqueens;
/// Q(29) from pnqueens alone.
const ALL: [u128; 29] = [
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2_680,
    14_200,
    73_712,
    365_596,
    2_279_184,
    14_772_512,
    95_815_104,
    666_090_624,
    4_968_057_848,
    39_029_188_884,
    314_666_222_712,
    2_691_008_701_644,
    24_233_937_684_440,
    227_514_171_973_736,
    2_207_893_435_808_352,
    22_317_699_616_364_044,
    234_907_967_154_122_528,
    2_564_269_152_506_723_832,
    28_898_919_943_828_158_328,
];

/// From n = 1: OEIS A002562.
const UNIQUE: [u128; 27] = [
    1,
    0,
    0,
    1,
    2,
    1,
    6,
    12,
    46,
    92,
    341,
    1_787,
    9_233,
    45_752,
    285_053,
    1_846_955,
    11_977_939,
    83_263_591,
    621_012_754,
    4_878_666_808,
    39_333_324_973,
    336_376_244_042,
    3_029_242_658_210,
    28_439_272_956_934,
    275_986_683_743_434,
    2_789_712_466_510_289,
    29_363_495_934_315_694,
];

/// The one size whose count nobody has reproduced.
pub(crate) const UNCONFIRMED: usize = 29;

pub(crate) fn all(n: usize) -> Option<u128> {
    ALL.get(n.checked_sub(1)?).copied()
}

pub(crate) fn unique(n: usize) -> Option<u128> {
    UNIQUE.get(n.checked_sub(1)?).copied()
}
