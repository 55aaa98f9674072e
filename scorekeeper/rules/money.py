"""Money is an exact integer in a currency's smallest coin."""

from dataclasses import dataclass
from decimal import Decimal

# Stored sums are counted in these coins, so a code may be added but never moved or removed.
# They are CLDR's decimals as Babel 2.19 has them. Babel's own change between its versions.
_CODES_BY_DIGITS = {
    0: """
        ADP AFN ALL BIF BYR CLP COP DJF ESP GNF HUF IDR IQD IRR ISK ITL JPY KMF KPW KRW LAK LBP LUF
        MGA MGF MMK MRO PYG RWF SLL SOS STD SYP TMM TRL UGX UYI VND VUV XAF XOF XPF YER ZMK ZWD
    """,
    2: """
        AED AFA ALK AMD ANG AOA AOK AON AOR ARA ARL ARM ARP ARS ATS AUD AWG AZM AZN BAD BAM BAN BBD
        BDT BEC BEF BEL BGL BGM BGN BGO BMD BND BOB BOL BOP BOV BRB BRC BRE BRL BRN BRR BRZ BSD BTN
        BUK BWP BYB BYN BZD CAD CDF CHE CHF CHW CLE CNH CNX CNY COU CRC CSD CSK CUC CUP CVE CYP CZK
        DDM DEM DKK DOP DZD ECS ECV EEK EGP ERN ESA ESB ETB EUR FIM FJD FKP FRF GBP GEK GEL GHC GHS
        GIP GMD GNS GQE GRD GTQ GWE GWP GYD HKD HNL HRD HRK HTG IEP ILP ILR ILS INR ISJ JMD KES KGS
        KHR KRH KRO KYD KZT LKR LRD LSL LTL LTT LUC LUL LVL LVR MAD MAF MCF MDC MDL MKD MKN MLF MNT
        MOP MRU MTL MTP MUR MVP MVR MWK MXN MXP MXV MYR MZE MZM MZN NAD NGN NIC NIO NLG NOK NPR NZD
        PAB PEI PEN PES PGK PHP PKR PLN PLZ PTE QAR RHD ROL RON RSD RUB RUR SAR SBD SCR SDD SDG SDP
        SEK SGD SHP SIT SKK SLE SRD SRG SSP STN SUR SVC SZL THB TJR TJS TMT TOP TPE TRY TTD TWD TZS
        UAH UAK UGS USD USN USS UYP UYU UZS VEB VED VEF VES VNN WST XAD XAG XAU XBA XBB XBC XBD XCD
        XCG XDR XEU XFO XFU XPD XPT XRE XSU XTS XUA XXX YDD YUD YUM YUN YUR ZAL ZAR ZMW ZRN ZRZ ZWG
        ZWL ZWR
    """,
    3: "BHD JOD KWD LYD OMR TND",
    4: "CLF UYW",
}
_DIGITS = {code: digits for digits, codes in _CODES_BY_DIGITS.items() for code in codes.split()}


def is_currency(code: str) -> bool:
    """Is it a three-letter currency code that we know?"""
    return code in _DIGITS


def coin_digits(currency: str) -> int:
    """Decimal places between the currency's main unit and its smallest coin."""
    return _DIGITS.get(currency, 2)


@dataclass(frozen=True, slots=True)
class Money:
    """A sum, as a count of the currency's smallest coin."""

    coins: int
    currency: str

    @property
    def amount(self) -> Decimal:
        """The sum as people write it: 150 cents is 1.50."""
        return Decimal(self.coins).scaleb(-coin_digits(self.currency))
