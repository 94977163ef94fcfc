//! Short codes that stand for invitations. They are few enough to guess, so they are brief, and guesses are rationed.

use std::collections::{HashMap, VecDeque};
use std::net::IpAddr;
use std::time::{Duration, Instant};

use lifeboard_protocol::http::{CODE_DIGITS, CodeTarget};

use crate::secret::random_number;

pub(super) const LIFETIME: Duration = Duration::from_secs(600);
const GUESS_PERIOD: Duration = Duration::from_secs(60);
/// Wrong guesses in a period. In a code's lifetime, all the guessers together have one chance in a thousand.
const GUESSES_PER_ADDRESS: usize = 10;
const GUESSES_IN_ALL: usize = 100;

#[derive(Debug, PartialEq)]
pub(super) enum Miss {
    Malformed,
    Unknown,
    /// With how long to wait.
    TooManyGuesses(Duration),
}

/// Kept in memory only: a code would give its token to whoever read the file.
#[derive(Default)]
pub(super) struct Codes {
    /// Each with when it expires.
    targets: HashMap<String, (CodeTarget, Instant)>,
    /// Oldest first. `None` is loopback.
    wrong_guesses: VecDeque<(Option<IpAddr>, Instant)>,
}

impl Codes {
    /// Returns the new code, which replaces the board's last one.
    pub(super) fn add(&mut self, target: CodeTarget, now: Instant) -> String {
        self.targets.retain(|_, (other, expiry)| *expiry > now && other.board != target.board);
        loop {
            let code = format!("{:0CODE_DIGITS$}", random_number() % 10u64.pow(CODE_DIGITS as u32));
            if !self.targets.contains_key(&code) {
                self.targets.insert(code.clone(), (target, now + LIFETIME));
                return code;
            }
        }
    }

    /// Past the ration even a right code is turned away, or the refusal would tell which was right.
    pub(super) fn look_up(
        &mut self,
        typed: &str,
        from: Option<IpAddr>,
        now: Instant,
    ) -> Result<CodeTarget, Miss> {
        let code: String = typed.chars().filter(|letter| !letter.is_whitespace() && *letter != '-').collect();
        if code.len() != CODE_DIGITS || !code.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(Miss::Malformed);
        }
        if let Some(oldest) = self.guess_to_outwait(from, now) {
            return Err(Miss::TooManyGuesses(oldest + GUESS_PERIOD - now));
        }
        let found = self.targets.get(&code).filter(|(_, expiry)| *expiry > now);
        found.map(|(target, _)| target.clone()).ok_or_else(|| {
            self.wrong_guesses.push_back((from, now));
            Miss::Unknown
        })
    }

    fn guess_to_outwait(&mut self, from: Option<IpAddr>, now: Instant) -> Option<Instant> {
        self.wrong_guesses.retain(|(_, at)| *at + GUESS_PERIOD > now);
        let all = self.wrong_guesses.iter().rev();
        let own = all.clone().filter(|(address, _)| *address == from).nth(GUESSES_PER_ADDRESS - 1);
        own.or(all.clone().nth(GUESSES_IN_ALL - 1)).map(|(_, at)| *at)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(board: &str) -> CodeTarget {
        CodeTarget::new(board.into(), "token".into())
    }

    fn address(last: usize) -> Option<IpAddr> {
        Some([192, 0, 2, last as u8].into())
    }

    #[test]
    fn a_code_lasts_until_it_expires_or_its_board_gets_another() {
        let (mut codes, now) = (Codes::default(), Instant::now());
        let [old, other, new] = ["a", "b", "a"].map(|board| codes.add(target(board), now));
        assert!(old == new || codes.look_up(&old, None, now) == Err(Miss::Unknown));
        assert_eq!(codes.look_up(&format!(" {}-{} ", &new[..3], &new[3..]), None, now), Ok(target("a")));
        assert_eq!(codes.look_up(&other, None, now + LIFETIME / 2), Ok(target("b")));
        assert_eq!(codes.look_up(&other, None, now + LIFETIME), Err(Miss::Unknown));
        assert_eq!(codes.look_up("12345", None, now), Err(Miss::Malformed));
    }

    #[test]
    fn guesses_are_rationed_by_address_and_in_all() {
        let (mut codes, now) = (Codes::default(), Instant::now());
        let right = codes.add(target("a"), now);
        let wrong = if right == "000000" { "000001" } else { "000000" };
        let must_wait = Err(Miss::TooManyGuesses(GUESS_PERIOD));
        for guesser in 0..GUESSES_IN_ALL / GUESSES_PER_ADDRESS {
            assert_eq!(codes.look_up(&right, address(guesser), now), Ok(target("a")));
            for _ in 0..GUESSES_PER_ADDRESS {
                assert_eq!(codes.look_up(wrong, address(guesser), now), Err(Miss::Unknown));
            }
            assert_eq!(codes.look_up(&right, address(guesser), now), must_wait);
        }
        assert_eq!(codes.look_up(&right, address(200), now), must_wait);
        assert_eq!(codes.look_up(&right, address(0), now + GUESS_PERIOD), Ok(target("a")));
    }
}
