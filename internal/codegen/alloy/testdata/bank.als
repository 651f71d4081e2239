-- The metamodel bank and its OCL, as modelsmith export alloy writes them for Alloy 6.
--
-- Approximated:
-- * integers: parameters stay from -7 to 7.
-- * integers: they have 6 bits, so only values from -32 to 31 are tried.
-- * integers: to leave room for arithmetic, the values of Account.balance and Card.spent stay from
--   -7 to 7.
-- * order: it is not kept for Account.cards.
-- * operations: they neither create nor delete objects.

module bank

-- Classes -----------------------------------------------------------------------------------------

abstract sig Object {}

sig Account extends Object {
  var balance: one Int,
  var frozen: one Bool,
  var cards: set Card
}

sig Card extends Object {
  spent: one Int,
  var account: lone Account
}

sig Person extends Object { var spouse: lone Person }

-- Values ------------------------------------------------------------------------------------------

abstract sig Bool {}
one sig False, True extends Bool {}

-- Structure ---------------------------------------------------------------------------------------

fact opposites {
  always cards = ~account
  always spouse = ~spouse
}

fun contents: Object -> Object { cards }
fun roots: set Object { Object - Object.contents }
fact containment { always (all o: Object | lone contents.o) }

fact ranges {
  always Account.balance in between[-7, 7]
  Card.spent in between[-7, 7]
}

-- Functions ---------------------------------------------------------------------------------------

fun between[low, high: Int]: set Int { {i: Int | low <= i and i <= high} }
pred rich_after[self: Account] { self.balance' > 5 }
fun total[self: Account]: lone Int { (sum x: self.cards | x.spent) }

-- Invariants --------------------------------------------------------------------------------------

-- balance >= 0
pred Account_solvent[self: Account] { self.balance >= 0 }

-- spouse <> self
pred Person_single[self: Person] { self.spouse != self }

pred invariants {
  all self: Account | #self.cards <= 2
  all self: Account | Account_solvent[self]
  all self: Person | Person_single[self]
}

fact { invariants }

-- Operations --------------------------------------------------------------------------------------

pred Account_deposit_pre[self: Account, amount: Int] {
  amount in between[-7, 7]
  -- amount > 0
  amount > 0
}

pred Account_deposit_body[self: Account, amount: Int] {
  balance' = balance ++ (self -> plus[self.balance, amount])
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_deposit_post[self: Account, amount: Int] {
  -- balance = balance@pre + amount
  self.balance' = plus[self.balance, amount]
}

pred Account_deposit[self: Account, amount: Int] {
  Account_deposit_pre[self, amount]
  Account_deposit_body[self, amount]
  Account_deposit_post[self, amount]
}

pred Account_withdraw_pre[self: Account, amount: Int] {
  amount in between[-7, 7]
  -- amount > 0
  amount > 0
}

pred Account_withdraw_body[self: Account, amount: Int] {
  balance' = balance ++ (self -> minus[self.balance, amount])
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_withdraw_post[self: Account, amount: Int] {
  -- balance = balance@pre - amount
  self.balance' = minus[self.balance, amount]
}

pred Account_withdraw[self: Account, amount: Int] {
  Account_withdraw_pre[self, amount]
  Account_withdraw_body[self, amount]
  Account_withdraw_post[self, amount]
}

pred Account_transfer_pre[self: Account, to: lone Account, amount: Int] {
  amount in between[-7, 7]
  -- 0 < amount and amount <= balance and to <> self
  amount > 0
  amount <= self.balance
  to != self
}

pred Account_transfer_body[self: Account, to: lone Account, amount: Int] {
  some to
  balance' = (balance ++ (self -> minus[self.balance, amount])) ++ (to -> plus[to.balance, amount])
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_transfer_post[self: Account, to: lone Account, amount: Int] {
  -- balance = balance@pre - amount and to.balance = to.balance@pre + amount
  self.balance' = minus[self.balance, amount]
  some to
  to.balance' = plus[to.balance, amount]
}

pred Account_transfer[self: Account, to: lone Account, amount: Int] {
  Account_transfer_pre[self, to, amount]
  Account_transfer_body[self, to, amount]
  Account_transfer_post[self, to, amount]
}

pred Account_grow_frame[self: Account] {
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_grow_post[self: Account] {
  -- balance > balance@pre and rich()
  self.balance < self.balance'
  rich_after[self]
}

pred Account_grow[self: Account] {
  Account_grow_frame[self]
  Account_grow_post[self]
}

pred Account_shrink_frame[self: Account] {
  all x: Account - self | x.balance' = x.balance
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_shrink_post[self: Account] {
  -- balance < balance@pre
  self.balance' < self.balance
}

pred Account_shrink[self: Account] {
  Account_shrink_frame[self]
  Account_shrink_post[self]
}

pred Account_close_pre[self: Account] {
  -- balance < 0
  self.balance < 0
}

pred Account_close_body[self: Account] {
  frozen' = frozen ++ (self -> True)
  balance' = balance
  cards' = cards
  spouse' = spouse
}

pred Account_close_post[self: Account] {
  -- frozen
  self.frozen' = True
}

pred Account_close[self: Account] {
  Account_close_pre[self]
  Account_close_body[self]
  Account_close_post[self]
}

pred Account_adopt_body[self: Account, card: Card] {
  cards' = cards - (Account -> card) + (self -> card)
  balance' = balance
  frozen' = frozen
  spouse' = spouse
}

pred Account_adopt_post[self: Account, card: Card] {
  -- card.account = self and Account.allInstances()->one(cards->includes(card))
  card.account' = self
  one {x: Account | card in x.cards'}
  -- Card.allInstances()->forAll(c | c = card or c.account = c.account@pre)
  all c: Card | c = card or c.account' = c.account
}

pred Account_adopt[self: Account, card: Card] {
  Account_adopt_body[self, card]
  Account_adopt_post[self, card]
}

pred Account_drop_pre[self: Account, card: Card] {
  -- cards->includes(card)
  card in self.cards
}

pred Account_drop_body[self: Account, card: Card] {
  cards' = cards - (self -> card)
  balance' = balance
  frozen' = frozen
  spouse' = spouse
}

pred Account_drop_post[self: Account, card: Card] {
  -- card.account = null
  no card.account'
}

pred Account_drop[self: Account, card: Card] {
  Account_drop_pre[self, card]
  Account_drop_body[self, card]
  Account_drop_post[self, card]
}

pred Account_take_frame[self: Account, card: Card] {
  all x: Account - self | x.cards' - self.cards' = x.cards - self.cards'
  balance' = balance
  frozen' = frozen
  spouse' = spouse
}

pred Account_take_post[self: Account, card: Card] {
  -- cards->size() = cards@pre->size() + 1 and cards->exists(c | c = card)
  #self.cards' = plus[#self.cards, 1]
  some self.cards' & card
}

pred Account_take[self: Account, card: Card] {
  Account_take_frame[self, card]
  Account_take_post[self, card]
}

pred Account_spending_body[self: Account] {
  balance' = balance
  frozen' = frozen
  cards' = cards
  spouse' = spouse
}

pred Account_spending_post[self: Account] {
  -- result >= 0
  total[self] >= 0
}

pred Account_spending[self: Account] {
  Account_spending_body[self]
  Account_spending_post[self]
}

pred Person_marry_pre[self: Person, other: Person] {
  -- other <> self
  other != self
}

pred Person_marry_body[self: Person, other: Person] {
  spouse' = (((spouse - ((self -> Person) + (Person -> self))) - ((Person -> other) + (other -> Person)) + ((self -> other) + (other -> self))) - ((other -> Person) + (Person -> other))) - ((Person -> self) + (self -> Person)) + ((other -> self) + (self -> other))
  balance' = balance
  frozen' = frozen
  cards' = cards
}

pred Person_marry_post[self: Person, other: Person] {
  -- spouse = other
  self.spouse' = other
  -- other.spouse = self
  other.spouse' = self
}

pred Person_marry[self: Person, other: Person] {
  Person_marry_pre[self, other]
  Person_marry_body[self, other]
  Person_marry_post[self, other]
}

-- Bounds ------------------------------------------------------------------------------------------

fact bounds { some Object }

-- Commands ----------------------------------------------------------------------------------------

-- A valid model, as modelsmith find looks for one.
run instance {
  roots in Account + Person
  some roots
} for 0 but 3 Object, 6 Int, 1 steps

-- Can Account::deposit be called?
run Account_deposit_canBeCalled {
  some self: Account, amount: Int |
    Account_deposit_pre[self, amount]
} for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_deposit_canSucceed {
  some self: Account, amount: Int |
    Account_deposit[self, amount] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_deposit_meetsPost {
  all self: Account, amount: Int |
    (Account_deposit_pre[self, amount] and Account_deposit_body[self, amount])
    implies Account_deposit_post[self, amount]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_deposit_keepsInvariants {
  all self: Account, amount: Int |
    Account_deposit[self, amount] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can Account::withdraw be called?
run Account_withdraw_canBeCalled {
  some self: Account, amount: Int |
    Account_withdraw_pre[self, amount]
} for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_withdraw_canSucceed {
  some self: Account, amount: Int |
    Account_withdraw[self, amount] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_withdraw_meetsPost {
  all self: Account, amount: Int |
    (Account_withdraw_pre[self, amount] and Account_withdraw_body[self, amount])
    implies Account_withdraw_post[self, amount]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_withdraw_keepsInvariants {
  all self: Account, amount: Int |
    Account_withdraw[self, amount] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can Account::transfer be called?
run Account_transfer_canBeCalled {
  some self: Account, to: lone Account, amount: Int |
    Account_transfer_pre[self, to, amount]
} for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_transfer_canSucceed {
  some self: Account, to: lone Account, amount: Int |
    Account_transfer[self, to, amount] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_transfer_meetsPost {
  all self: Account, to: lone Account, amount: Int |
    (Account_transfer_pre[self, to, amount] and Account_transfer_body[self, to, amount])
    implies Account_transfer_post[self, to, amount]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_transfer_keepsInvariants {
  all self: Account, to: lone Account, amount: Int |
    Account_transfer[self, to, amount] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_grow_canSucceed { some self: Account |
    Account_grow[self] and after invariants } for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_grow_keepsInvariants {
  all self: Account |
    Account_grow[self] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_shrink_canSucceed {
  some self: Account |
    Account_shrink[self] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_shrink_keepsInvariants {
  all self: Account |
    Account_shrink[self] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can Account::close be called?
run Account_close_canBeCalled { some self: Account |
    Account_close_pre[self] } for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_close_canSucceed { some self: Account |
    Account_close[self] and after invariants } for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_close_meetsPost {
  all self: Account |
    (Account_close_pre[self] and Account_close_body[self]) implies Account_close_post[self]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_close_keepsInvariants {
  all self: Account |
    Account_close[self] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_adopt_canSucceed {
  some self: Account, card: Card |
    Account_adopt[self, card] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_adopt_meetsPost {
  all self: Account, card: Card |
    Account_adopt_body[self, card] implies Account_adopt_post[self, card]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_adopt_keepsInvariants {
  all self: Account, card: Card |
    Account_adopt[self, card] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can Account::drop be called?
run Account_drop_canBeCalled { some self: Account, card: Card |
    Account_drop_pre[self, card] } for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_drop_canSucceed {
  some self: Account, card: Card |
    Account_drop[self, card] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_drop_meetsPost {
  all self: Account, card: Card |
    (Account_drop_pre[self, card] and Account_drop_body[self, card])
    implies Account_drop_post[self, card]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_drop_keepsInvariants {
  all self: Account, card: Card |
    Account_drop[self, card] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_take_canSucceed {
  some self: Account, card: Card |
    Account_take[self, card] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Account_take_keepsInvariants {
  all self: Account, card: Card |
    Account_take[self, card] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Account_spending_canSucceed {
  some self: Account |
    Account_spending[self] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Account_spending_meetsPost {
  all self: Account |
    Account_spending_body[self] implies Account_spending_post[self]
} for 0 but 3 Object, 6 Int, 2 steps

-- Can Person::marry be called?
run Person_marry_canBeCalled {
  some self: Person, other: Person |
    Person_marry_pre[self, other]
} for 0 but 3 Object, 6 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Person_marry_canSucceed {
  some self: Person, other: Person |
    Person_marry[self, other] and after invariants
} for 0 but 3 Object, 6 Int, 2 steps

-- Does its body always meet its postconditions?
check Person_marry_meetsPost {
  all self: Person, other: Person |
    (Person_marry_pre[self, other] and Person_marry_body[self, other])
    implies Person_marry_post[self, other]
} for 0 but 3 Object, 6 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Person_marry_keepsInvariants {
  all self: Person, other: Person |
    Person_marry[self, other] implies after invariants
} for 0 but 3 Object, 6 Int, 2 steps
