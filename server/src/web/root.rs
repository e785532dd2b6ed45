//! How a page names the server's root. A proxy may serve everything under a path of its own, so no
//! link begins with a slash: each is written from the root, and a page's `<base>` leads back there.

/// The way from the page at `path` up to the root, such as `../` from `/race/3`.
pub(super) fn root_from(path: &str) -> String {
    match path.strip_prefix('/').unwrap_or(path).matches('/').count() {
        0 => "./".to_owned(),
        depth => "../".repeat(depth),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_root_is_one_step_up_for_each_folder() {
        let roots = ["/", "/races", "race/3.html", "/race/3/", "//"].map(super::root_from);
        assert_eq!(roots, ["./", "./", "../", "../../", "../"]);
    }
}
