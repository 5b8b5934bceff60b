"""Small, made-up registry files."""

NAACCR = """<?xml version="1.0"?>
<NaaccrData xmlns="http://naaccr.org/naaccrxml">
  <Item naaccrId="registryId">01</Item>
  <Patient>
    <Item naaccrId="patientIdNumber">007</Item>
    <Item naaccrId="nameLast">SECRET</Item>
    <Item naaccrId="socialSecurityNumber">SECRET</Item>
    <Item naaccrId="stateMaidenName">SECRET</Item>
    <Item naaccrId="sexAssignedAtBirth">2</Item>
    <Tumor>
      <Item naaccrId="primarySite">C504</Item>
      <Item naaccrId="addrAtDxNoStreet">SECRET</Item>
      <Item naaccrId="textRemarks">SECRET</Item>
    </Tumor>
    <Tumor><Item naaccrId="primarySite">C619</Item><Item naaccrId="laterality">0</Item></Tumor>
  </Patient>
  <Patient><Item naaccrId="patientIdNumber">008</Item></Patient>
</NaaccrData>
"""


def obds_patient(tumour, report):
    return f"""<o:Patient Patient_ID="1">
      <o:Patienten_Stammdaten><o:Nachname>SECRET</o:Nachname><o:Geschlecht>W</o:Geschlecht></o:Patienten_Stammdaten>
      <o:Menge_Meldung><o:Meldung>
        <o:Tumorzuordnung Tumor_ID="{tumour}">
          <o:Primaertumor_ICD><o:Code>C50.{tumour}</o:Code></o:Primaertumor_ICD>
        </o:Tumorzuordnung>{report}
      </o:Meldung></o:Menge_Meldung>
    </o:Patient>"""


OBDS = f"""<o:oBDS xmlns:o="http://www.basisdatensatz.de/oBDS/XML"><o:Menge_Patient>
  {obds_patient(4, "<o:OP><o:TNM><o:Datum>2020-03-02</o:Datum><o:T>2</o:T></o:TNM></o:OP>")}
  {obds_patient(9, "")}
  {obds_patient(4, "<o:OP><o:TNM><o:Datum>2020-02-20</o:Datum><o:T>1</o:T><o:N>1</o:N></o:TNM></o:OP>")}
  {obds_patient(4, "<o:Verlauf><o:TNM><o:Datum>2023-01-01</o:Datum><o:T>4</o:T></o:TNM></o:Verlauf>")}
  {obds_patient(4, "<o:Diagnose><o:Diagnosesicherung>7</o:Diagnosesicherung></o:Diagnose>")}
</o:Menge_Patient></o:oBDS>"""


ADT_GEKID = """<ADT_GEKID xmlns="http://www.gekid.de/namespace" Schema_Version="2.2.3"><Menge_Patient><Patient>
  <Patienten_Stammdaten Patient_ID="1"><Patienten_Geschlecht>W</Patienten_Geschlecht></Patienten_Stammdaten>
  <Menge_Meldung>
    <Meldung><Diagnose Tumor_ID="1">
      <cTNM TNM_ID="1"><TNM_Version>8</TNM_Version><TNM_T>1</TNM_T><TNM_N>0</TNM_N></cTNM>
      <pTNM TNM_ID="2"><TNM_c_p_u_Praefix_T>p</TNM_c_p_u_Praefix_T><TNM_T>1c</TNM_T></pTNM>
    </Diagnose></Meldung>
    <Meldung><Tumorzuordnung Tumor_ID="2"/><Menge_OP><OP>
      <TNM TNM_ID="3"><TNM_y_Symbol>y</TNM_y_Symbol><TNM_T>3</TNM_T><TNM_N>2a</TNM_N></TNM>
    </OP></Menge_OP></Meldung>
  </Menge_Meldung>
</Patient></Menge_Patient></ADT_GEKID>"""


def obds_file(*reports, patient="1", born="1950-01-01", sender="1", sent="2024-01-01"):
    return f"""<oBDS><Absender Absender_ID="{sender}"/><Meldedatum>{sent}</Meldedatum><Menge_Patient>
      <Patient Patient_ID="{patient}">
        <Patienten_Stammdaten><Geschlecht>W</Geschlecht><Geburtsdatum>{born}</Geburtsdatum></Patienten_Stammdaten>
        <Menge_Meldung>{"".join(reports)}</Menge_Meldung>
      </Patient></Menge_Patient></oBDS>""".encode()


def report(event, *parts, icd10="C50.4", tumour="1", precision="E"):
    return f"""<Meldung><Tumorzuordnung Tumor_ID="{tumour}">
        <Primaertumor_ICD><Code>{icd10}</Code></Primaertumor_ICD>
        <Diagnosedatum Datumsgenauigkeit="{precision}">2018-07-01</Diagnosedatum>
      </Tumorzuordnung><{event}>{"".join(parts)}</{event}></Meldung>"""


def element(tag, *children, **leaves):
    return f"<{tag}>{''.join(children)}{''.join(f'<{name}>{text}</{name}>' for name, text in leaves.items())}</{tag}>"


def histology(date, *codes, **leaves):
    morphologies = (element("Morphologie_ICD_O", Code=code) for code in codes)
    return element("Histologie", *morphologies, Tumor_Histologiedatum=date, **leaves)


def metastasis(site):
    return element("Menge_FM", element("Fernmetastase", Lokalisation=site))
