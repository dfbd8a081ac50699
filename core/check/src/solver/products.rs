//! Facts about products and quotients that would take the SAT solver too long to find.

use phiscope_ir::Int;

use super::term::{Kind, Term, Terms};

impl Terms {
    pub fn product_overflows(&self, is_signed: bool, a: Term, b: Term) -> Term {
        let width = self.width(a);
        // With a constant factor it is a question of range, which needs no multiplier.
        for (factor, other) in [(b, a), (a, b)] {
            let Some(factor) = self.as_const(factor) else { continue };
            if !is_signed {
                let most = Int::all_ones(width).udiv_rem(&factor);
                return most.map_or(Term::FALSE, |(most, _)| self.ult(self.constant(most), other));
            }
            let bound = |limit: Int| limit.sdiv_rem(&factor).map(|it| self.constant(it.0));
            if let (Some(x), Some(y)) =
                (bound(Int::signed_min(width)), bound(Int::signed_max(width)))
            {
                let (least, most) = if factor.is_negative() { (y, x) } else { (x, y) };
                return self.or(self.slt(other, least), self.slt(most, other));
            }
        }
        // Going by magnitudes, negating a factor changes no multiplier.
        let widen = |it| self.zext(if is_signed { self.abs(it) } else { it }, 2 * width);
        let product = self.mul(widen(a), widen(b));
        let most = match is_signed {
            true => {
                let is_negative = self.xor(self.sign(a), self.sign(b));
                self.add(self.constant(Int::signed_max(width)), self.zext(is_negative, width))
            }
            false => self.like(a, -1),
        };
        self.ult(self.zext(most, 2 * width), product)
    }

    /// `kind` is `UDiv` or `URem`.
    pub(super) fn simplify_division(&self, kind: &Kind, a: Term, b: Term) -> Option<Term> {
        let (is_quotient, width) = (*kind == Kind::UDiv, self.width(a));
        // The quotient of a division that leaves nothing over.
        let exactly = |quotient, when| {
            let result = if is_quotient { quotient } else { self.like(a, 0) };
            let otherwise = self.intern(kind.clone(), &[a, b], width);
            Some(self.ite(self.and(when, self.is_not(b, 0)), result, otherwise))
        };
        if a == b {
            return exactly(self.like(a, 1), Term::TRUE);
        }
        if let Some([one, by]) = self.parts(b, Kind::Shl)
            && one == self.like(b, 1)
        {
            return Some(match is_quotient {
                true => self.ite(self.is(b, 0), self.like(a, -1), self.lshr(a, by)),
                false => self.and(a, self.add(b, self.like(b, -1))),
            });
        }
        let node = self.node(a);
        match (node.kind, &node.operands[..]) {
            (Kind::Mul, &[other, same] | &[same, other]) if same == b => {
                exactly(other, self.not(self.product_overflows(false, other, b)))
            }
            (Kind::URem, &[_, same]) if same == b && !is_quotient => Some(a),
            (Kind::UDiv, &[whole, first]) if is_quotient => {
                let both =
                    &self.as_const(first)?.zext(2 * width) * &self.as_const(b)?.zext(2 * width);
                let fits = !both.is_zero() && both.leading_zeros() >= width;
                fits.then(|| self.udiv(whole, self.constant(both.zext(width))))
            }
            _ => None,
        }
    }

    /// What holds of `term`, a product or a division, and is far smaller than its circuit.
    pub(super) fn bounds(&self, term: Term) -> Term {
        let node = self.node(term);
        let (a, b) = (node.operands[0], node.operands[1]);
        let implies = |premise, conclusion| self.or(self.not(premise), conclusion);
        let is = |other| self.intern(Kind::Eq, &[term, other], 1);
        let (zero, divides) = (self.like(a, 0), self.is_not(b, 0));
        match node.kind {
            Kind::Mul => self.all([
                implies(self.or(self.is(a, 0), self.is(b, 0)), is(zero)),
                implies(self.is(a, 1), is(b)),
                implies(self.is(b, 1), is(a)),
            ]),
            Kind::UDiv => self.all([
                implies(divides, self.ule(term, a)),
                implies(self.is(b, 1), is(a)),
                self.eq(self.ult(a, b), is(zero)),
            ]),
            _ => self.all([
                self.ule(term, a),
                implies(divides, self.ult(term, b)),
                implies(self.ult(a, b), is(a)),
            ]),
        }
    }
}
