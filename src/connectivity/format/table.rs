//! Aligned columns.

/// A long name pushes its own row aside, and does not widen every other.
const MAX_WIDTH: usize = 100;

/// The rows under their headings, or nothing if there are none.
pub fn write<'a, const N: usize>(
    headings: [&'a str; N],
    rows: impl Iterator<Item = [&'a str; N]> + Clone,
) -> String {
    let mut text = String::new();
    let all = rows.clone().next().map(|_| headings).into_iter().chain(rows);
    let widths = all.clone().fold([0; N], |widths, row| {
        std::array::from_fn(|column| widths[column].max(row[column].chars().count()).min(MAX_WIDTH))
    });
    for row in all {
        for (column, cell) in row.iter().enumerate() {
            text.push_str(cell);
            let gap =
                if column + 1 < N { widths[column].saturating_sub(cell.chars().count()) + 2 } else { 0 };
            text.extend(std::iter::repeat_n(' ', gap));
        }
        text.push('\n');
    }
    text
}
