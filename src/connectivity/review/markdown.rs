//! A review as a comment on a pull request.

use super::finding::{Finding, Severity};
use super::words::list;

/// With the limits of the sections, these keep a report below GitHub's 65,536 characters.
const MAX_LINE_BYTES: usize = 600;
const MAX_WORD_BYTES: usize = 160;

/// The title, the severity unless it is of the caveats, and the most lines.
const SECTIONS: [(&str, Option<Severity>, usize); 4] = [
    ("High", Some(Severity::High), 20),
    ("Medium", Some(Severity::Medium), 10),
    ("Not reviewed", None, 10),
    ("Low", Some(Severity::Low), 5),
];

pub fn write(findings: &[Finding]) -> String {
    let (mut counts, mut body) = (Vec::new(), String::new());
    for (title, severity, most) in SECTIONS {
        let own =
            Vec::from_iter(findings.iter().filter(|it| (!it.is_caveat).then_some(it.severity) == severity));
        if own.is_empty() {
            continue;
        }
        counts.push(format!("{} {}", own.len(), title.to_lowercase()));
        body += &format!("\n**{title}**\n\n");
        own.iter().take(most).for_each(|it| body += &line(it));
        if own.len() > most {
            body += &format!("- and {} more, which `--format json` lists\n", own.len() - most);
        }
    }
    if counts.is_empty() {
        return "### Kubernetes review: no findings\n\nThe change opens and cuts off no connection, and deletes no \
                workload, claim or namespace.\n"
            .to_owned();
    }
    format!("### Kubernetes review: {}\n{body}", list(&counts))
}

fn line(finding: &Finding) -> String {
    let mut text = "-".to_owned();
    for word in finding.message.split_whitespace() {
        if text.len() > MAX_LINE_BYTES {
            text.push_str(" …");
            break;
        }
        text.push(' ');
        text += &inert(word);
    }
    match (&finding.file, finding.line) {
        (Some(file), Some(line)) => {
            let was = if finding.is_former { "was at " } else { "" };
            format!("{text} ({was}{})\n", code(&format!("{file}:{line}")))
        }
        _ => text + "\n",
    }
}

/// Any word may be a user's. Only inside a code span does GitHub make no mention, link, emoji or HTML of it.
fn inert(word: &str) -> String {
    let unpunctuated = word.trim_end_matches([',', ';', ':', '.']);
    let bare = word.trim_start_matches('(').trim_end_matches([',', ';', ':', '.', ')']);
    // Parentheses inside it are part of a name, and so are their partners.
    let (inner, core) =
        if bare.contains(['(', ')']) { (word, unpunctuated) } else { (word.trim_start_matches('('), bare) };
    let is_word = core.starts_with(|first: char| first.is_ascii_alphabetic())
        && core.bytes().all(|it| it.is_ascii_alphabetic() || b"'-".contains(&it));
    let is_number = core.len() < 6 && core.bytes().all(|it| it.is_ascii_digit());
    let (opening, closing) = (&word[..word.len() - inner.len()], &inner[core.len()..]);
    match opening.len() + closing.len() < 4 && !core.is_empty() {
        true if (is_word || is_number) && core.len() < MAX_WORD_BYTES => word.to_owned(),
        true => format!("{opening}{}{closing}", code(core)),
        false => code(word),
    }
}

fn code(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if shown.len() > MAX_WORD_BYTES {
            shown.push('…');
            break;
        }
        match character {
            // It would end the span.
            '`' => shown.extend(character.escape_unicode()),
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    format!("`{shown}`")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn saying(message: &str) -> Finding {
        Finding::new(Severity::High, "opens", message.to_owned(), None)
    }

    #[test]
    fn names_stay_text() {
        let message =
            "opens a/b:80, @team (#12) <b>x</b> www.example.com :tada: GH-1 *x* a`b`@c \u{202e}x\n# y on 53";
        assert_eq!(
            line(&saying(message)),
            "- opens `a/b:80`, `@team` (`#12`) `<b>x</b>` `www.example.com` `:tada`: `GH-1` `*x*` \
             `a\\u{60}b\\u{60}@c` `\\u{202e}x` `#` y on 53\n"
        );
    }

    #[test]
    fn a_stand_in_for_a_name_keeps_its_parentheses() {
        assert_eq!(line(&saying("(unknown)/(web), shop/(data)")), "- `(unknown)/(web)`, `shop/(data)`\n");
    }

    #[test]
    fn the_longest_report_fits_a_comment() {
        let long = |severity: Option<Severity>| Finding {
            severity: severity.unwrap_or_default(),
            is_caveat: severity.is_none(),
            file: Some("`".repeat(5000)),
            ..saying(&format!("{} ", "`".repeat(5000)).repeat(20))
        };
        let findings = Vec::from_iter(SECTIONS.iter().flat_map(|it| [it.1; 30]).map(long));
        let report = write(&findings);
        assert!(report.len() < 50_000 && report.contains("- and 10 more"), "{}", report.len());
    }
}
