use nimatron::Nimber;
use rand::RngExt;

use crate::rng;

#[test]
fn small_products_follow_conways_definition() {
    let mut table = [[Nimber(0); 32]; 32];
    for (a, b) in (0..32).flat_map(|a| (0..32).map(move |b| (a, b))) {
        let smaller = (0..a).flat_map(|x| (0..b).map(move |y| (x, y)));
        table[a][b] = Nimber::mex(smaller.map(|(x, y)| table[x][b] + table[a][y] + table[x][y]));
        assert_eq!(Nimber(a as u64) * Nimber(b as u64), table[a][b]);
    }
}

#[test]
fn nimbers_of_64_bits_form_a_field() {
    let rng = &mut rng(1);
    for _ in 0..100 {
        let [a, b, c] = [(); 3].map(|()| Nimber(rng.random()));
        assert_eq!((a * b) * c, a * (c * b));
        assert_eq!(a * (b + c), a * b + a * c);
        assert_eq!(a * a.inverse().unwrap(), Nimber(1));
    }
    assert_eq!(Nimber(1 << 32) * Nimber(1 << 32), Nimber(3 << 31));
    assert_eq!(Nimber(0).inverse(), None);
}
