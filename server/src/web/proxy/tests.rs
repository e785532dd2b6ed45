use std::time::Duration;

use axum::http::Request;
use latehome_net::Timestamp;

use super::advice::ProxyFault;
use super::*;

const PUBLIC: &str = "https://race.example.org/cup/";

fn proxy(public_url: &str, trusted: &[&str]) -> Proxy {
    let trusted = trusted.iter().map(|network| parse_network(network).unwrap()).collect();
    Proxy { public_url: public_url.parse().ok(), trusted }
}

/// A request for `path`, whose `headers` are written as `name: value`, with `|` between.
fn request(path: &str, headers: &str) -> Parts {
    let headers = headers.split_terminator('|').map(|line| line.split_once(": ").unwrap());
    let request =
        headers.fold(Request::get(path), |it, (name, value)| it.header(name, value.as_bytes()));
    request.body(()).unwrap().into_parts().0
}

fn address(proxy: &Proxy, caller: &str, headers: &str) -> String {
    proxy.guest(caller.parse().unwrap(), &request("/", headers).headers).address.to_string()
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_trusted_proxy() {
    for (proxy, caller, guest) in [
        (proxy("", &[]), "127.0.0.1", "127.0.0.1"),
        (proxy(PUBLIC, &[]), "127.0.0.1", "192.0.2.7"),
        (proxy(PUBLIC, &[]), "::1", "192.0.2.7"),
        (proxy(PUBLIC, &[]), "10.0.0.5", "10.0.0.5"),
        (proxy("", &["10.0.0.5"]), "10.0.0.5", "192.0.2.7"),
        (proxy(PUBLIC, &["fd00::/8", "10.0.0.5/24"]), "10.0.0.9", "192.0.2.7"),
        (proxy(PUBLIC, &["10.0.0.0/24"]), "10.0.1.9", "10.0.1.9"),
        (proxy(PUBLIC, &["10.0.0.0/24"]), "127.0.0.1", "127.0.0.1"),
    ] {
        let seen = address(&proxy, caller, "X-Forwarded-For: 192.0.2.7");
        assert_eq!(seen, guest, "{caller} to {proxy:?}");
    }
}

#[test]
fn nothing_that_a_guest_writes_in_the_header_changes_their_address() {
    let proxy = proxy(PUBLIC, &["10.0.0.0/24"]);
    for (headers, guest) in [
        ("X-Forwarded-For: 198.51.100.1, 192.0.2.7", "192.0.2.7"),
        ("X-Forwarded-For: Zoë,, 10.0.0.1,192.0.2.7", "192.0.2.7"),
        ("X-Forwarded-For: 198.51.100.1|X-Forwarded-For: 192.0.2.7, 10.0.0.2", "192.0.2.7"),
        ("X-Forwarded-For: 192.0.2.7:50123|X-Real-IP: 198.51.100.1", "192.0.2.7"),
        ("X-Forwarded-For: [2001:db8::5]:50123", "2001:db8::"),
        ("X-Forwarded-For: ::ffff:192.0.2.7", "192.0.2.7"),
        ("X-Forwarded-For: 198.51.100.1, unknown", "0.0.0.0"),
        ("Forwarded: for=198.51.100.1", "0.0.0.0"),
    ] {
        assert_eq!(address(&proxy, "10.0.0.1", headers), guest, "{headers}");
    }
}

#[test]
fn a_page_is_the_servers_own_at_the_public_url_or_at_the_host_that_was_asked_for() {
    for (headers, is_own) in [
        ("Host: 127.0.0.1:27412", true),
        ("Host: 127.0.0.1:27412|Origin: https://race.example.org", true),
        ("Host: Laptop:27412|Origin: http://laptop:27412", true),
        ("Host: 127.0.0.1:27412|Origin: http://race.example.org", false),
        ("Host: race.example.org|Origin: https://race.example.org:8443", false),
        ("Host: race.example.org|Origin: https://race.example.org.example.com", false),
        ("Host: race.example.org|Origin: null", false),
        ("X-Forwarded-Host: example.com|Origin: https://example.com", false),
    ] {
        let guest = proxy(PUBLIC, &[]).guest([127, 0, 0, 1].into(), &request("/", headers).headers);
        assert_eq!(guest.is_from_own_page, is_own, "{headers}");
    }
}

fn faults(public_url: &str, path: &str, headers: &str, status: u16) -> Vec<ProxyFault> {
    let (request, status) = (request(path, headers), status.try_into().unwrap());
    proxy(public_url, &[]).faults([127, 0, 0, 1].into(), &request, status).collect()
}

#[test]
fn each_way_of_setting_a_proxy_up_wrongly_is_named() {
    use ProxyFault::*;
    let (caller, url) = (IpAddr::from([127, 0, 0, 1]), |url: &str| url.parse().unwrap());
    let from_page = format!("Host: race.example.org|Referer: {PUBLIC}play?watch");
    let forwarded = "X-Forwarded-For: 192.0.2.7";
    let origin = "Host: 127.0.0.1:27412|Origin: https://race.example.org";
    for (public_url, path, headers, status, fault) in [
        ("", "/play/main.js", from_page.as_str(), 200, OtherUrl(url(PUBLIC))),
        ("", "/play/socket", origin, 403, OtherOrigin(url("https://race.example.org"))),
        ("", "/", forwarded, 200, Untrusted(caller)),
        (PUBLIC, "/play/socket", origin, 101, NoAddress(caller)),
        (PUBLIC, "/", "Host: race.example.org|X-Real-IP: 192.0.2.7", 200, NoAddress(caller)),
        (PUBLIC, "/play/socket", "Sec-WebSocket-Key: x|Connection: close", 400, NoUpgrade(caller)),
        (PUBLIC, "/cup/play", forwarded, 404, PathKept("/cup/".to_owned())),
        (PUBLIC, "//play", forwarded, 404, PathKept("/cup/".to_owned())),
    ] {
        assert_eq!(faults(public_url, path, headers, status), [fault]);
    }
}

#[test]
fn a_sound_proxy_a_party_and_a_health_check_get_no_advice() {
    let sound = format!("Host: race.example.org|Referer: {PUBLIC}play|X-Forwarded-For: 192.0.2.7");
    let party = "Host: 192.168.1.20:27412|Referer: http://192.168.1.20:27412/play";
    for (public_url, path, headers, status) in [
        (PUBLIC, "/play/main.js", sound.as_str(), 200),
        (PUBLIC, "/favicon.ico", sound.as_str(), 404),
        (PUBLIC, "/play/main.js", party, 200),
        (PUBLIC, "/health", "Host: 127.0.0.1:27412", 200),
        ("", "/play/main.js", party, 200),
    ] {
        assert_eq!(faults(public_url, path, headers, status), [], "{path}, {headers}");
    }
}

#[test]
fn one_kind_of_advice_is_given_once_in_ten_minutes_whoever_causes_it() {
    let mut adviser = Adviser::default();
    let at = |second: u16| Timestamp::START + Duration::from_secs(second.into());
    let caller = |second: u16| IpAddr::from([0x2001, 0xdb8, second, 0, 0, 0, 0, 1]);
    let is_given =
        |&second: &u16| adviser.is_news(&ProxyFault::Untrusted(caller(second)), at(second));
    assert_eq!(Vec::from_iter((0..1300).filter(is_given)), [0, 600, 1200]);
    assert!(adviser.is_news(&ProxyFault::NoUpgrade(caller(0)), at(1300)));
}
