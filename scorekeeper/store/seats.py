"""Whose phone is whose. What a phone has sent for a hand goes where its seat goes."""

from sqlmodel import Session, col, delete, select, update

from scorekeeper.store.models import GrantRow, ReportRow


def phone_of(session: Session, person_id: str) -> GrantRow | None:
    return session.exec(select(GrantRow).where(GrantRow.person_id == person_id)).first()


def leave_seat(session: Session, phone: GrantRow | None) -> None:
    """Take a phone's seat away, with the figures that it has sent from there."""
    if phone and phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == phone.person_id))
        phone.person_id = None
        session.flush()


def pass_seat(session: Session, phone: GrantRow | None, heir: str | None) -> None:
    """The phone's person turns out to be `heir`. It stays theirs, unless they have a phone."""
    if not (phone and heir):
        return
    if phone_of(session, heir):
        leave_seat(session, phone)
        return
    if phone.person_id:
        session.exec(delete(ReportRow).where(col(ReportRow.person_id) == heir))
        sent = col(ReportRow.person_id) == phone.person_id
        session.exec(update(ReportRow).where(sent).values(person_id=heir))
    phone.person_id = heir
