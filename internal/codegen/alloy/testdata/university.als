-- The metamodel university and its OCL, as modelsmith export alloy writes them for Alloy 6.
--
-- Approximated:
-- * scope: invariant Subject::capacity has a limit that takes 100 elements to reach, more than the
--   scope holds, so no command tests that limit.
-- * integers: they have 8 bits, so only values from -128 to 127 are tried.
-- * integers: to leave room for arithmetic, the values of Teacher.antiquity stay from -101 to 101.
-- * strings: each is an atom with a length of at most 101 and no characters; a model has up to 5.
-- * operations: they neither create nor delete objects.

module university

-- Classes -----------------------------------------------------------------------------------------

abstract sig Object {}

sig Person extends Object {
  personName: one Text,
  age: one Int
}

sig Student extends Person {
  studentNumber: one Text,
  var Student_careers: set Career,
  var titles: set Title,
  passedSubjects: set Subject,
  var subjectsIsEnrolledIn: set Subject,
  var listedIn: set Subject
}

sig Employee extends Person {}

sig Teacher extends Employee {
  antiquity: one Int,
  specialties: set Area,
  var Teacher_charges: set Charge,
  subjectsTaught: set Subject
}

sig LabMember extends Employee { labs: set Lab }
sig Lab extends Object { members: set LabMember }

sig Subject extends Object {
  subjectName: one Text,
  inscriptionAllowed: one Bool,
  area: one Area,
  correlatives: set Subject,
  teachers: set Teacher,
  var enrolledStudents: set Student,
  passedBy: set Student,
  var takenBy: set Student,
  requiredFor: set Subject,
  Subject_charges: set Charge,
  Subject_careers: set Career
}

sig Charge extends Object {
  subject: one Subject,
  var nominees: set Teacher
}

sig Career extends Object {
  thesisRequired: one Bool,
  Career_subjects: set Subject,
  plans: set Plan,
  var students: set Student
}

sig DegreeCareer extends Career {}
sig PostDegreeCareer extends Career {}
sig Plan extends Object { Plan_careers: set Career }
sig Title extends Object { var holders: set Student }

sig Area extends Object {
  specialists: set Teacher,
  Area_subjects: set Subject
}

-- Values ------------------------------------------------------------------------------------------

abstract sig Bool {}
one sig False, True extends Bool {}
sig Text { length: one Int }

-- Structure ---------------------------------------------------------------------------------------

fact opposites {
  always Student_careers = ~students
  always titles = ~holders
  passedSubjects = ~passedBy
  always subjectsIsEnrolledIn = ~takenBy
  always listedIn = ~enrolledStudents
  specialties = ~specialists
  always Teacher_charges = ~nominees
  subjectsTaught = ~teachers
  labs = ~members
  area = ~Area_subjects
  correlatives = ~requiredFor
  Subject_charges = ~subject
  Subject_careers = ~Career_subjects
  plans = ~Plan_careers
}

fun roots: set Object { Object }

fact ranges {
  Teacher.antiquity in between[-101, 101]
  Text.length in between[0, 101]
  lone length.0
}

-- Functions ---------------------------------------------------------------------------------------

fun between[low, high: Int]: set Int { {i: Int | low <= i and i <= high} }

-- Invariants --------------------------------------------------------------------------------------

-- self.personName.size() <= 40
pred Person_nameFits[self: Person] { self.personName.length <= 40 }

-- self.age >= 18
pred Person_adult[self: Person] { self.age >= 18 }

-- self.careers->size() <= 1
pred Student_oneCareer[self: Student] { #self.Student_careers <= 1 }

-- self.enrolledStudents->size() < 100
pred Subject_capacity[self: Subject] { #self.enrolledStudents < 100 }

-- self.teachers->forAll(o | o.specialties->includes(self.area))
pred Subject_expertTeachers[self: Subject] { all o: self.teachers | self.area in o.specialties }

-- self.subjectName.size() < 100
pred Subject_nameFits[self: Subject] { self.subjectName.length < 100 }

pred invariants {
  all self: Person | Person_nameFits[self]
  all self: Person | Person_adult[self]
  all self: Student | Student_oneCareer[self]
  all self: Subject | Subject_capacity[self]
  all self: Subject | Subject_expertTeachers[self]
  all self: Subject | Subject_nameFits[self]
}

fact { invariants }

-- Operations --------------------------------------------------------------------------------------

pred Student_enrolSubject_pre[self: Student, subject_: Subject] {
  -- self.passedSubjects->includesAll(subject.correlatives)
  subject_.correlatives in self.passedSubjects
  -- subject.inscriptionAllowed = true
  subject_.inscriptionAllowed = True
}

pred Student_enrolSubject_body[self: Student, subject_: Subject] {
  subjectsIsEnrolledIn' = subjectsIsEnrolledIn + (self -> subject_)
  Student_careers' = Student_careers
  titles' = titles
  listedIn' = listedIn
  Teacher_charges' = Teacher_charges
}

pred Student_enrolSubject_post[self: Student, subject_: Subject] {
  -- self.subjectsIsEnrolledIn->size() = self.subjectsIsEnrolledIn@pre->size() + 1
  #self.subjectsIsEnrolledIn' = plus[#self.subjectsIsEnrolledIn, 1]
  -- self.subjectsIsEnrolledIn->includes(subject)
  subject_ in self.subjectsIsEnrolledIn'
}

pred Student_enrolSubject[self: Student, subject_: Subject] {
  Student_enrolSubject_pre[self, subject_]
  Student_enrolSubject_body[self, subject_]
  Student_enrolSubject_post[self, subject_]
}

pred Student_enrolDegreeCareer_body[self: Student, degreeCareer: DegreeCareer] {
  Student_careers' = Student_careers + (self -> degreeCareer)
  titles' = titles
  subjectsIsEnrolledIn' = subjectsIsEnrolledIn
  listedIn' = listedIn
  Teacher_charges' = Teacher_charges
}

pred Student_enrolDegreeCareer_post[self: Student, degreeCareer: DegreeCareer] {
  -- self.careers->size() = self.careers@pre->size() + 1
  #self.Student_careers' = plus[#self.Student_careers, 1]
  -- self.careers->includes(degreeCareer)
  degreeCareer in self.Student_careers'
}

pred Student_enrolDegreeCareer[self: Student, degreeCareer: DegreeCareer] {
  Student_enrolDegreeCareer_body[self, degreeCareer]
  Student_enrolDegreeCareer_post[self, degreeCareer]
}

pred Student_handInThesis_pre[self: Student, career: Career, title: Title] {
  -- career.subjects->forAll(o | self.passedSubjects->includes(o))
  career.Career_subjects in self.passedSubjects
  -- career.thesisRequired = true
  career.thesisRequired = True
}

pred Student_handInThesis_body[self: Student, career: Career, title: Title] {
  titles' = titles + (self -> title)
  Student_careers' = Student_careers
  subjectsIsEnrolledIn' = subjectsIsEnrolledIn
  listedIn' = listedIn
  Teacher_charges' = Teacher_charges
}

pred Student_handInThesis[self: Student, career: Career, title: Title] {
  Student_handInThesis_pre[self, career, title]
  Student_handInThesis_body[self, career, title]
}

pred Teacher_askForBeingNominated_pre[self: Teacher, newCharge: Charge] {
  -- self.specialties->includes(newCharge.subject.area)
  newCharge.subject.area in self.specialties
  -- self.antiquity > 2
  self.antiquity > 2
}

pred Teacher_askForBeingNominated_body[self: Teacher, newCharge: Charge] {
  Teacher_charges' = Teacher_charges + (self -> newCharge)
  Student_careers' = Student_careers
  titles' = titles
  subjectsIsEnrolledIn' = subjectsIsEnrolledIn
  listedIn' = listedIn
}

pred Teacher_askForBeingNominated_post[self: Teacher, newCharge: Charge] {
  -- self.charges->size() = self.charges@pre->size() + 1
  #self.Teacher_charges' = plus[#self.Teacher_charges, 1]
  -- self.charges->includes(newCharge)
  newCharge in self.Teacher_charges'
}

pred Teacher_askForBeingNominated[self: Teacher, newCharge: Charge] {
  Teacher_askForBeingNominated_pre[self, newCharge]
  Teacher_askForBeingNominated_body[self, newCharge]
  Teacher_askForBeingNominated_post[self, newCharge]
}

pred Subject_addStudent_pre[self: Subject, student: Student] {
  -- self.inscriptionAllowed = true
  self.inscriptionAllowed = True
}

pred Subject_addStudent_body[self: Subject, student: Student] {
  enrolledStudents' = enrolledStudents + (self -> student)
  Student_careers' = Student_careers
  titles' = titles
  subjectsIsEnrolledIn' = subjectsIsEnrolledIn
  Teacher_charges' = Teacher_charges
}

pred Subject_addStudent_post[self: Subject, student: Student] {
  -- self.enrolledStudents->size() = self.enrolledStudents@pre->size() + 1
  #self.enrolledStudents' = plus[#self.enrolledStudents, 1]
}

pred Subject_addStudent[self: Subject, student: Student] {
  Subject_addStudent_pre[self, student]
  Subject_addStudent_body[self, student]
  Subject_addStudent_post[self, student]
}

-- Bounds ------------------------------------------------------------------------------------------

fact bounds { some Object }

-- Commands ----------------------------------------------------------------------------------------

-- A valid model, as modelsmith find looks for one.
run instance {
  roots in Person + Lab + Subject + Charge + Career + Plan + Title + Area
  some roots
} for 0 but 4 Object, 5 Text, 8 Int, 1 steps

-- Can Student::enrolSubject be called?
run Student_enrolSubject_canBeCalled {
  some self: Student, subject_: Subject |
    Student_enrolSubject_pre[self, subject_]
} for 0 but 4 Object, 5 Text, 8 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Student_enrolSubject_canSucceed {
  some self: Student, subject_: Subject |
    Student_enrolSubject[self, subject_] and after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does its body always meet its postconditions?
check Student_enrolSubject_meetsPost {
  all self: Student, subject_: Subject |
    (Student_enrolSubject_pre[self, subject_] and Student_enrolSubject_body[self, subject_])
    implies Student_enrolSubject_post[self, subject_]
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Student_enrolSubject_keepsInvariants {
  all self: Student, subject_: Subject |
    Student_enrolSubject[self, subject_] implies after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Can a call meet its postconditions and end in a valid state?
run Student_enrolDegreeCareer_canSucceed {
  some self: Student, degreeCareer: DegreeCareer |
    Student_enrolDegreeCareer[self, degreeCareer] and after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does its body always meet its postconditions?
check Student_enrolDegreeCareer_meetsPost {
  all self: Student, degreeCareer: DegreeCareer |
    Student_enrolDegreeCareer_body[self, degreeCareer]
    implies Student_enrolDegreeCareer_post[self, degreeCareer]
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Student_enrolDegreeCareer_keepsInvariants {
  all self: Student, degreeCareer: DegreeCareer |
    Student_enrolDegreeCareer[self, degreeCareer] implies after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Can Student::handInThesis be called?
run Student_handInThesis_canBeCalled {
  some self: Student, career: Career, title: Title |
    Student_handInThesis_pre[self, career, title]
} for 0 but 4 Object, 5 Text, 8 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Student_handInThesis_canSucceed {
  some self: Student, career: Career, title: Title |
    Student_handInThesis[self, career, title] and after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Student_handInThesis_keepsInvariants {
  all self: Student, career: Career, title: Title |
    Student_handInThesis[self, career, title] implies after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Can Teacher::askForBeingNominated be called?
run Teacher_askForBeingNominated_canBeCalled {
  some self: Teacher, newCharge: Charge |
    Teacher_askForBeingNominated_pre[self, newCharge]
} for 0 but 4 Object, 5 Text, 8 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Teacher_askForBeingNominated_canSucceed {
  some self: Teacher, newCharge: Charge |
    Teacher_askForBeingNominated[self, newCharge] and after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does its body always meet its postconditions?
check Teacher_askForBeingNominated_meetsPost {
  all self: Teacher, newCharge: Charge |
    (Teacher_askForBeingNominated_pre[self, newCharge]
      and Teacher_askForBeingNominated_body[self, newCharge])
    implies Teacher_askForBeingNominated_post[self, newCharge]
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Teacher_askForBeingNominated_keepsInvariants {
  all self: Teacher, newCharge: Charge |
    Teacher_askForBeingNominated[self, newCharge] implies after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Can Subject::addStudent be called?
run Subject_addStudent_canBeCalled {
  some self: Subject, student: Student |
    Subject_addStudent_pre[self, student]
} for 0 but 4 Object, 5 Text, 8 Int, 1 steps

-- Can a call meet its postconditions and end in a valid state?
run Subject_addStudent_canSucceed {
  some self: Subject, student: Student |
    Subject_addStudent[self, student] and after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does its body always meet its postconditions?
check Subject_addStudent_meetsPost {
  all self: Subject, student: Student |
    (Subject_addStudent_pre[self, student] and Subject_addStudent_body[self, student])
    implies Subject_addStudent_post[self, student]
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps

-- Does every call that meets the contract keep the invariants?
check Subject_addStudent_keepsInvariants {
  all self: Subject, student: Student |
    Subject_addStudent[self, student] implies after invariants
} for 0 but 4 Object, 5 Text, 8 Int, 2 steps
